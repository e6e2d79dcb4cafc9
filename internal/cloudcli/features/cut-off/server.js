import { randomUUID } from "node:crypto";
import { isHeld } from "../branches/held.js";
import { sentence } from "../shared/messages.js";
import { readRow } from "../shared/typed.js";
import { unfinishedTurns } from "./unfinished.js";

/** @import { Next } from "../shared/hooks.js" */

const CUT = "kit-cut-off";
const STOPPED = "Stopped before Claude finished";
/** The page takes a live row and one from history for the same when their words are. */
const CUT_OFF = "Cut off: Claude Code ended before it finished, and does not remember what it was still writing";

/** The chats whose process is in a turn. @type {Set<string>} */
const inTurn = new Set();

/**
 * @param {object[]} messages
 * @param {Claude.Row} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId }) {
  if (frame.subtype === "init" && sessionId) inTurn.add(sessionId);
  if (frame.type === "result" || (!frame.parent_tool_use_id && isStop(frame))) inTurn.delete(sessionId);
  return messages;
}

/**
 * Wraps decorateAndRecordEvent. A killed process says nothing more, so the run's end is the only sign.
 * @param {Next} next @param {Upstream.Run} run @param {Upstream.Frame} message
 */
export function beforeComplete(next, run, message) {
  if (message.kind === "complete" && inTurn.delete(run.appSessionId) && run.status === "running") {
    run.writer.send(sentence({ uuid: randomUUID() }, run.appSessionId, CUT_OFF, { type: "warning" }));
  }
  return next(run, message);
}

/**
 * @param {Next<Promise<Claude.Row[] | object>>} next
 * @param {string} sessionId @param {string} cliSessionId @param {unknown[]} rest
 */
export async function markHistory(next, sessionId, cliSessionId, ...rest) {
  // A turn can begin or end while the file is read.
  const wasHeld = await isHeld(cliSessionId);
  const rows = await next(sessionId, cliSessionId, ...rest);
  if (!Array.isArray(rows)) return rows;
  const marks = new Map(
    unfinishedTurns(rows).map(({ last, filler }) => [filler, { type: CUT, uuid: `${last.uuid}_cut` }]),
  );
  const marked = rows.map((row) => (marks.has(row) ? { ...marks.get(row), timestamp: row.timestamp } : row));
  const atEnd = marks.get(undefined);
  return atEnd && !wasHeld && !(await isHeld(cliSessionId)) ? [...marked, atEnd] : marked;
}

/** @param {Next} next @param {Claude.Row | null} row @param {string} sessionId */
export function normalize(next, row, sessionId) {
  if (row?.type === CUT) return [sentence(row, sessionId, CUT_OFF, { type: "warning" })];
  if (row && !row.parent_tool_use_id && isStop(row)) return [sentence(row, sessionId, STOPPED, { type: "warning" })];
  return next(row, sessionId);
}

/** @param {Claude.Row} row */
function isStop(row) {
  return readRow(row).kind === "interruption";
}
