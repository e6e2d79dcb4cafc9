// Handing a session over: from whoever has it open, and to a terminal.

/** @import { Holder, View } from "./types" */
import { ApiError, call } from "./api.js";
import { button, closeSheet, el, sheet, toast } from "./dom.js";
import { holderLabel } from "./format.js";

const TURN_IS_RUNNING = 409;

/** What is shown above the composer. @param {View} view @param {Holder} holder */
export function holderNotice(view, holder) {
  const takeOver = () =>
    call("POST", `sessions/${view.id}/take-over`, {}).catch((error) => {
      if (!(error instanceof ApiError) || error.status !== TURN_IS_RUNNING) throw error;
      confirmTakeOver(view, holder);
    });
  return [el("span", "", holderLabel(holder)), button("secondary", takeOver, "Take over")];
}

/** @param {View} view @param {Holder} holder */
function confirmTakeOver(view, holder) {
  const interrupt = () => call("POST", `sessions/${view.id}/take-over`, { interrupt: true }).then(closeSheet);
  sheet(
    "Stop the turn and take over?",
    el("p", "", `${view.agent} is in the middle of a turn in ${holder.place}. What it has done so far is kept.`),
    el("div", "buttons", button("secondary", closeSheet, "Let it finish"), button("danger", interrupt, "Stop it")),
  );
}

/** The command is shown too, as a phone's clipboard is seldom the desk's. @param {string} command */
export function continueInTerminal(command) {
  const note = el("p", "hint", "Run this on the hub's machine.");
  sheet("Continue in a terminal", el("pre", "command", command), note);
  // A page served without HTTPS to another machine has no clipboard.
  navigator.clipboard?.writeText(command).then(() => note.prepend("Copied. "), toast);
}
