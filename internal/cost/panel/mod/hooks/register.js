// Draws what `cloudcli-panel feed` lays out, and tells it what only Claude Code knows.
// Claude Code scans this file: `$` may be passed to named functions, never stored.
import { command } from "./command.js";

/**
 * @import { Element, Host, On } from "../../../../claude/plugin/types.js"
 *
 * @typedef {object} Frame One line of the feed.
 * @property {Element[]} rows
 * @property {string[]} [toasts]
 * @property {boolean} isPinned
 * @property {string} reportFile
 * @property {boolean} needsReport
 */

const PANE = { id: "cost-panel", title: "Usage", columns: 58 };
const HINT = "/show-cost-panel for the usage sidebar";
const STALE_MS = 3 * 60_000;
const CHECK_MS = 30_000;
const TOAST_MS = 15_000;

/** @type {Frame | undefined} */
let frame;
let frameAt = 0;
let isFeeding = false;
let failure = "";
/** "unused" is a session that never had the sidebar, and is not offered it. */
let sidebar = /** @type {"unused" | "shown" | "hidden"} */ ("unused");
let report = { session: "", columns: PANE.columns, usage: {}, measuredAt: 0 };
let reporting = Promise.resolve();

/** @param {On} on */
export function register(on) {
  on("classic.SessionStart", async ($, e, next) => {
    // Tells the SessionStart hook that this Claude Code loads mods, so needs no split.
    await $.env.set("CLOUDCLI_PANEL_MOD", e.session_id);
    if (frame) await measure($, e.session_id);
    return next(e);
  });

  on("session.start", async ($, e, next) => {
    if (e.isInteractive) await start($);
    return next(e);
  });

  on("session.measure", async ($, e, next) => {
    if (e.changed.includes("rateLimits")) report.measuredAt = Date.now();
    if (frame) await measure($, await $.session.id());
    return next(e);
  });

  // Commands answer {}: any text in the answer would be sent to the model.
  on("command.run", { command: "show-cost-panel" }, async ($) => {
    await show($, {});
    return {};
  });

  on("command.run", { command: "hide-cost-panel" }, async ($) => {
    await hide($);
    return {};
  });

  on("command.run", { command: "usage-panel" }, async ($, e) => {
    const words = e.args.split(/\s+/).filter(Boolean);
    await (words.length > 0 ? arrange($, words) : show($, { focus: true }));
    return {};
  });

  on("ui.close", ($, e, next) => {
    if (e.id === PANE.id) setSidebar($, "hidden");
    return next(e);
  });

  on("ui.render", { component: "Pane" }, ($, e, next) => {
    if (e.requestId !== PANE.id) return next(e);
    setSidebar($, "shown"); // a pane that waited for a wider terminal is placed unannounced
    if (e.props.bodyColumns !== report.columns) {
      report.columns = e.props.bodyColumns;
      sendReport($);
    }
    const { Box, Button } = $.ui.resolve(e);
    /** @param {Element} button */
    const pressable = ({ props }) =>
      Button({ ...props, onPress: () => (props?.key === "hide" ? hide($) : runCommand($, String(props?.key))) });
    /** @param {Element} row */
    const withButtons = (row) => ({
      ...row,
      children: row.children?.map((part) =>
        typeof part !== "string" && part.type === "Button" ? pressable(part) : part,
      ),
    });
    return Box({ flexDirection: "column", children: rows().map(withButtons) });
  });

  on("ui.render", { component: "AbovePrompt" }, async ($, e, next) => {
    const others = await next(e); // the band is shared with other mods
    if (sidebar !== "hidden" || e.props.hasSurvey) return others;
    const { Box, Button } = $.ui.resolve(e);
    const button = Button({ key: "show", label: "Show usage sidebar", onPress: () => show($, {}) });
    return Box({ flexDirection: "column", children: others ? [others, button] : [button] });
  });

  on("ui.render", { component: "PromptHint" }, (_, e, next) => {
    if (sidebar !== "hidden") return next(e);
    const tail = [e.props.tail, HINT].filter(Boolean).join(" · ");
    return next({ ...e, props: { ...e.props, tail } });
  });
}

/** @param {Host} $ */
async function start($) {
  for (const [name, description] of [
    ["show-cost-panel", "Show the usage sidebar"],
    ["hide-cost-panel", "Hide the usage sidebar in this session"],
    ["usage-panel", "Focus the usage sidebar, or: pin, unpin, sections, reset, hide|show|up|down|top|bottom CARD"],
  ]) {
    await $.command.register({ name, description, immediate: true });
  }
  frameAt = Date.now();
  void follow($);
  $.clock.every(CHECK_MS, () => {
    if (!isFeeding) void follow($);
    if (isStopped()) $.ui.invalidate("ui.render");
  });
}

/**
 * Runs the feed until it ends. Claude Code ends it with the session.
 * @param {Host} $
 */
async function follow($) {
  const hasFailedBefore = failure !== "";
  let complaint = "";
  let pending = "";
  isFeeding = true;
  try {
    for await (const { stream, text } of $.process.spawn({ argv: [command, "feed"] })) {
      if (stream === "stderr") {
        complaint ||= text;
        continue;
      }
      const lines = (pending + text).split("\n");
      pending = lines.pop() ?? "";
      for (const line of lines) await take($, JSON.parse(line));
    }
  } catch (error) {
    complaint = String(error);
  }
  isFeeding = false;
  failure = oneLine(complaint) || "cloudcli-panel ended";
  if (!frame && !hasFailedBefore) $.ui.log(`The usage sidebar did not start: ${failure}`);
  $.ui.invalidate("ui.render");
}

/**
 * @param {Host} $
 * @param {Frame} latest
 */
async function take($, latest) {
  const isFirst = !frame;
  frame = latest;
  frameAt = Date.now();
  failure = "";
  if (latest.needsReport) await measure($, await $.session.id());
  if (isFirst && latest.isPinned && sidebar === "unused") await show($, {});
  for (const toast of latest.toasts ?? []) $.ui.toast(toast, { timeoutMs: TOAST_MS });
  if (sidebar === "shown") $.ui.invalidate("ui.render");
}

/**
 * @param {Host} $
 * @param {string} session
 */
async function measure($, session) {
  const usage = await $.session.usage({ breakdown: "summary" });
  report = { ...report, session, usage };
  sendReport($);
}

/**
 * One write at a time, so that the newest lands last. The feed asks again for a report that it misses.
 * @param {Host} $
 */
function sendReport($) {
  const file = frame?.reportFile;
  if (!file) return;
  reporting = reporting
    .then(() => $.fs.write(file, JSON.stringify(report)))
    .catch((error) => $.ui.log(oneLine(String(error)), { to: "debug" }));
}

/**
 * @param {Host} $
 * @param {{ focus?: true }} options
 */
async function show($, options) {
  const { isPlaced } = await $.ui.open({ ...PANE, ...options });
  setSidebar($, isPlaced ? "shown" : "hidden");
}

/** @param {Host} $ */
async function hide($) {
  await $.ui.close({ id: PANE.id });
  setSidebar($, "hidden");
}

/**
 * @param {Host} $
 * @param {"shown" | "hidden"} state
 */
function setSidebar($, state) {
  if (sidebar === state) return;
  sidebar = state;
  $.ui.invalidate("ui.render");
}

/**
 * @param {Host} $
 * @param {string[]} words
 */
async function arrange($, words) {
  const { stdout, stderr } = await $.process.run([command, "cards", "--", ...words]);
  // Claude Code puts the same name before the line.
  $.ui.log(oneLine(stdout + stderr).replace(/^cloudcli-panel: /, ""));
  if (words.join(" ").toLowerCase() === "pin") await show($, {});
}

/**
 * Any button but Hide names a subcommand.
 * @param {Host} $
 * @param {string} name
 */
async function runCommand($, name) {
  const { stderr } = await $.process.run([command, name]);
  if (stderr) $.ui.toast(oneLine(stderr), { timeoutMs: TOAST_MS });
}

function isStopped() {
  return !isFeeding || Date.now() - frameAt > STALE_MS;
}

/**
 * The feed's rows. A feed that has stopped cannot say so, so its header is replaced here.
 * @returns {Element[]}
 */
function rows() {
  const [header, ...cards] = frame?.rows ?? [];
  if (!isStopped()) return header ? [header, ...cards] : [];
  const minutes = Math.floor((Date.now() - frameAt) / 60_000);
  const stopped = `stopped ${minutes < 1 ? "just now" : `${minutes}m ago`} ${failure && `· ${failure}`}`;
  return [{ type: "Text", props: { color: "error" }, children: [stopped] }, ...cards];
}

/**
 * A control character in any text blanks the whole pane.
 * @param {string} text
 */
function oneLine(text) {
  return text
    .replace(/\p{Cc}+/gu, " ")
    .trim()
    .slice(0, 400);
}
