// Holds a prompt back while the session runs elsewhere, and loads what was said there.
// Claude Code scans this file: `$` may be passed to named functions, never stored.
import { command } from "./command.js";

/** @import { Host, On } from "../../plugin/types.js" */
/** @typedef {{held: string, working: boolean, newest: string}} State */

const CHECK_MS = 1000;
const TOAST = { timeoutMs: 4000 };
const TAKE_OVER = "Take over";
/** Where a person's prompts come from. A background task's report cannot be typed again. */
const TYPED = ["composer", "bridge", "sdk"];

let turnEndedAt = 0;
/** The transcript's size at the last look. */
let size = 0;
/** The newest row from elsewhere, and what that was at the last load. */
let newest = "";
let loaded = "";
let held = "";
let isBehind = false;
let isInTurn = false;
let isInteractive = false;

/** @param {On} on */
export function register(on) {
  on("session.start", ($, e, next) => {
    isInteractive = e.isInteractive;
    if (isInteractive) $.clock.every(CHECK_MS, () => follow($));
    return next(e);
  });

  on("turn.start", async ($, e, next) => {
    const result = await next(e);
    if (e.agentId) return result;
    isInTurn = true;
    // A !command is no prompt, and begins a turn all the same.
    if (isBehind) {
      await $.turn.abort({ turnId: e.turnId });
      $.ui.toast("Stopped: this session is going on elsewhere", TOAST);
    }
    return result;
  });

  on("turn.complete", (_$, e, next) => {
    if (!e.agentId) isInTurn = false;
    if (!e.agentId && !isBehind) turnEndedAt = Date.now();
    return next(e);
  });

  // By now Claude Code has marked its own branch as the one to resume.
  on("session.end", async ($, e, next) => {
    if (isBehind) await look($, "yield");
    isBehind = false; // it goes on with another session, if at all
    return next(e);
  });

  on("prompt.submit", async ($, e, next) => {
    const reason = !isInTurn && TYPED.includes(e.origin.kind) && (await whyHoldBack($));
    return reason ? { drop: reason } : next(e);
  });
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
  const now = await $.fs.stat(transcriptPath).catch(() => ({ size })); // a new session has none yet
  if (now.size !== size || held) await look($);
  isBehind ||= Boolean(held) && now.size !== size;
  size = now.size;
  if (!isBehind || held || isInTurn) return;
  await look($, "yield");
  const loading = newest;
  // It is refused while a dialog is open, and tried again at the next check.
  const { id } = await $.session.load({ id: await $.session.id() }).catch(() => ({ id: "" }));
  isBehind = !id;
  if (!id) return;
  loaded = loading;
  $.ui.toast("Loaded what was said elsewhere", TOAST);
}

/** @param {Host} $ @param {"take-over" | "yield" | ""} first */
async function look($, first = "") {
  const { transcriptPath } = await $.session.info();
  const since = turnEndedAt;
  const { stdout } = await $.process.run([command, "holder", `--since=${since}`, `--first=${first}`, transcriptPath]);
  /** @type {State} */
  const state = JSON.parse(stdout);
  if (state.held !== held && isInteractive) $.ui.status(state.held ? `This session is ${state.held}` : undefined);
  held = state.held;
  newest = state.newest;
  const isLacking = newest !== "" && newest !== loaded && "deny" in (await $.session.messages({ after: newest }));
  isBehind ||= isLacking && since === turnEndedAt && !isInTurn;
  return state;
}
