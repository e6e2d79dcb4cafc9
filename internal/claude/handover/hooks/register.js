// Holds a prompt back while the session runs elsewhere, and loads what was said there.
// Claude Code scans this file: `$` may be passed to named functions, never stored.
import { command } from "./command.js";

/** @import { Host, On } from "../../plugin/types.js" */
/** @typedef {{held: string, working: boolean, movedOn: boolean}} State */

const CHECK_MS = 1000;
const TAKE_OVER = "Take over";
/** Where a person's prompts come from. A background task's report cannot be typed again. */
const TYPED = ["composer", "bridge", "sdk"];

/** Claude Code writes a row this long after the time that the row bears, at most. */
const WRITE_LAG_MS = 250;

/** When this process last knew the whole session (0 for its start), and the transcript's size at the last look. */
let known = { at: 0, size: 0 };
let held = "";
let isBehind = false;
let isInTurn = false;
let isInteractive = false;

/** @param {On} on */
export function register(on) {
  // As for /resume. What is written while it loads can be missed, so the time is that of the start.
  on("session.load", async (_$, e, next) => {
    const began = Date.now() - WRITE_LAG_MS;
    const result = /** @type {{id?: string}} */ (await next(e));
    if (result.id) caughtUp(began);
    return result;
  });

  on("session.start", ($, e, next) => {
    isInteractive = e.isInteractive;
    if (isInteractive) $.clock.every(CHECK_MS, () => follow($));
    return next(e);
  });

  on("turn.start", (_$, e, next) => {
    if (!e.agentId) isInTurn = true;
    return next(e);
  });

  on("turn.complete", (_$, e, next) => {
    if (!e.agentId) {
      isInTurn = false;
      caughtUp(Date.now());
    }
    return next(e);
  });

  // By now Claude Code has marked its own branch as the one to resume.
  on("session.end", async ($, e, next) => {
    if (isBehind) await look($, "yield");
    return next(e);
  });

  on("prompt.submit", async ($, e, next) => {
    const reason = !isInTurn && TYPED.includes(e.origin.kind) && (await whyHoldBack($));
    return reason ? { drop: reason } : next(e);
  });
}

/** @param {number} at */
function caughtUp(at) {
  known = { at, size: 0 };
  isBehind = false;
}

/** @param {Host} $ */
async function whyHoldBack($) {
  const { working } = await look($);
  isBehind ||= Boolean(held);
  if (!isInteractive) return held && `this session is ${held}. Try again when it has finished.`;
  if (held) {
    const question = `This session is ${held}. Take it over?${working ? " That stops the turn there." : ""}`;
    const answer = await $.ui.ask(question, ["Wait", TAKE_OVER]).catch(() => "");
    await look($, answer === TAKE_OVER ? "take-over" : "");
  }
  if (held) return `this session is ${held}. This terminal will catch up when that has finished.`;
  // A session cannot be loaded from inside this hook. Claude Code puts a dropped prompt back in its box.
  $.clock.after(0, () => follow($));
  return isBehind && "this session went on elsewhere. Press Enter again once it has been loaded.";
}

/** @param {Host} $ */
async function follow($) {
  if (isInTurn) return;
  const { transcriptPath } = await $.session.info();
  const { size } = await $.fs.stat(transcriptPath).catch(() => known); // a new session has none yet
  if (size !== known.size || held) await look($);
  isBehind ||= Boolean(held) && size !== known.size;
  known.size = size;
  if (!isBehind || held || isInTurn) return;
  await look($, "yield");
  // It is refused while a dialog is open, and tried again at the next check.
  const began = Date.now();
  const { id } = await $.session.load({ id: await $.session.id() }).catch(() => ({ id: "" }));
  if (!id) return;
  caughtUp(began);
  $.ui.toast("Loaded what was said elsewhere", { timeoutMs: 4000 });
}

/** @param {Host} $ @param {"take-over" | "yield" | ""} first */
async function look($, first = "") {
  const { transcriptPath } = await $.session.info();
  const since = known.at;
  const { stdout } = await $.process.run([command, "holder", `--since=${since}`, `--first=${first}`, transcriptPath]);
  /** @type {State} */
  const state = JSON.parse(stdout);
  if (state.held !== held && isInteractive) $.ui.status(state.held ? `This session is ${state.held}` : undefined);
  held = state.held;
  isBehind ||= state.movedOn && since === known.at && !isInTurn;
  return state;
}
