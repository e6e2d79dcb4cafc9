import { isHeld } from "./held.js";
import { sentence } from "../shared/messages.js";
import { conversationIn } from "./chain.js";
import { forkNotice } from "./notice.js";

export { connect } from "./held.js";

/** @import { Next } from "../shared/hooks.js" */

const FORK = "kit-fork";

/** @param {Next} _next @param {Claude.Row[]} rows */
export function insteadOfUpstream(_next, rows) {
  return select(rows);
}

/** The rows that the model is given, and one for each fork. @param {Claude.Row[]} rows in the transcript's order */
export async function select(rows) {
  const session = rows.find((row) => row.sessionId)?.sessionId;
  const { kept, forks } = conversationIn(rows, Boolean(session) && (await isHeld(String(session))));
  const notices = forks.map(({ lost, next }) => {
    // History is sorted by time, so the notice stands where the lost turns would, or else where the others begin.
    const times = [lost.at(-1)?.timestamp, next?.timestamp];
    const timestamp = new Date(Math.max(...times.map((time) => Date.parse(time ?? "") || 0)) - 1).toISOString();
    return { type: FORK, uuid: `${lost[0].uuid}_fork`, timestamp, notice: forkNotice(lost) };
  });
  return [...kept, ...notices];
}

/**
 * Upstream keeps a history until its file changes, but a process can die without a word.
 * @param {{sessionId: string}} request @param {string} cliSessionId
 */
export async function cacheByHolder(request, cliSessionId) {
  return (await isHeld(cliSessionId)) ? { ...request, sessionId: `${request.sessionId} held` } : request;
}

/**
 * @param {Next} next
 * @param {Claude.Row & {notice: ReturnType<typeof forkNotice>}} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  if (row?.type !== FORK) return next(row, sessionId);
  return [sentence(row, sessionId, row.notice.text, { type: "warning", details: row.notice.details })];
}
