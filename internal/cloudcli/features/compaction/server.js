import { randomUUID } from "node:crypto";
import { commandOutput, textOf } from "../shared/messages.js";
import { finished, isBoundary, running, stopped, unfinished } from "./messages.js";

/** @import { Next } from "../shared/hooks.js" */

/**
 * A compaction under way. Its end is held back for a frame, since the one after it can say more.
 * @typedef {{shown?: string, boundary?: Claude.Row, failure?: Claude.Row}} Compaction
 * @type {Map<string, Compaction>}
 */
const underWay = new Map();

/**
 * @param {Upstream.Frame[]} messages
 * @param {Claude.Row} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId }) {
  // Callers with no session, such as the agent API, would share one entry.
  if (frame.parent_tool_use_id || !sessionId) return messages;
  const compaction = underWay.get(sessionId);

  if (frame.subtype === "status" && frame.status === "compacting") {
    if (compaction) return messages; // the CLI repeats this frame while it works
    const message = running(frame, sessionId);
    underWay.set(sessionId, { shown: message.id });
    return [message];
  }
  if (isBoundary(frame)) {
    underWay.set(sessionId, { ...compaction, boundary: frame });
    return [];
  }
  if (!compaction) return messages;
  if (frame.compact_result === "failed") compaction.failure = frame;
  if (frame.type === "system" || frame.type === "command_lifecycle") return messages;

  const { boundary, failure } = compaction;
  if (boundary && frame.type === "user" && frame.isSynthetic) {
    return [end(sessionId, finished(boundary, sessionId, textOf(frame)))];
  }
  if (messages[0]?.kit?.type === "compaction") return [end(sessionId, messages[0])];
  if (boundary || failure || frame.type === "assistant") return [end(sessionId, outcome(sessionId)), ...messages];
  return messages;
}

/**
 * A stopped or killed CLI says nothing more, so the run's end is the only sure sign.
 * @param {Next} next
 * @param {Upstream.Run} run
 * @param {Upstream.Frame} message
 */
export function beforeComplete(next, run, message) {
  const sessionId = run.appSessionId;
  if (message.kind === "complete" && run.status === "running" && underWay.has(sessionId)) {
    run.writer.send(end(sessionId, outcome(sessionId, message.aborted)));
  }
  return next(run, message);
}

/**
 * @param {string} sessionId
 * @param {boolean} [aborted]
 */
function outcome(sessionId, aborted) {
  const { boundary, failure } = underWay.get(sessionId) ?? {};
  if (boundary) return finished(boundary, sessionId, "");
  const row = failure ?? { uuid: randomUUID() };
  return aborted
    ? stopped(row, sessionId)
    : unfinished(row, sessionId, failure?.compact_error ?? "Claude Code gave no reason");
}

/**
 * @param {string} sessionId
 * @param {Upstream.Frame} message takes the place of the running row
 */
function end(sessionId, message) {
  const replaces = underWay.get(sessionId)?.shown;
  underWay.delete(sessionId);
  return { ...message, kit: { ...message.kit, replaces } };
}

/**
 * Moves each summary into its boundary, which can sort after it.
 * @param {Next<Promise<Claude.Row[] | object>>} next
 * @param {...unknown} args
 */
export async function foldHistory(next, ...args) {
  const rows = await next(...args);
  if (!Array.isArray(rows)) return rows;
  const byId = new Map(rows.map((row) => [row.uuid, row]));
  return rows.filter((row) => {
    const boundary = row.isCompactSummary && boundaryAbove(row, byId);
    if (boundary) boundary.summary = textOf(row);
    return !boundary;
  });
}

/**
 * @param {Claude.Row} summary
 * @param {Map<string, Claude.Row>} byId loses the rows on the way, so that a damaged transcript cannot make this loop
 */
function boundaryAbove(summary, byId) {
  let row = byId.get(summary.parentUuid);
  while (row?.type === "attachment" && byId.delete(row.uuid)) row = byId.get(row.parentUuid);
  return isBoundary(row) ? row : undefined;
}

/**
 * @param {Next} next
 * @param {Claude.Row} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  if (isBoundary(row)) return [finished(row, sessionId, row.summary ?? "")];
  // Older releases of the CLI wrote a summary with no boundary.
  if (row?.isCompactSummary) return [finished(row, sessionId, textOf(row))];

  const output = commandOutput(row);
  if (output?.command === "compact" && output.failed) return [unfinished(row, sessionId, output.text)];
  if (output?.text === "Compaction canceled.") return [stopped(row, sessionId)];
  // The row says as much. Anything after the first line comes from the user's hooks.
  if (output && /^Compacted\b.*$/.test(output.text)) return [];
  return next(row, sessionId);
}
