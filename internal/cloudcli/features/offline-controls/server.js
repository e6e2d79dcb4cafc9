import { conversations, upstream } from "../turns/conversations.js";

/** By session, when its last message came. @type {Map<string, number>} */
const lastMessageAt = new Map();

/**
 * Wraps the handling of every frame from a tab. A Stop that comes late ends only what the user could have meant.
 * @param {import("../shared/hooks.js").Next} next
 * @param {Upstream.Socket} socket
 * @param {Upstream.Request & {waitedMs?: number}} data
 */
export function admit(next, socket, data) {
  const { type, sessionId, waitedMs } = data;
  if (type === "chat.send" || type === "chat.edit-send") lastMessageAt.set(sessionId, Date.now());
  if (type !== "chat.abort" || waitedMs === undefined) return next(socket, data);
  const isGoing = upstream.chatRunRegistry.isProcessing(sessionId) || conversations.get(sessionId)?.inUse;
  const hasGoneOn = (lastMessageAt.get(sessionId) ?? 0) > Date.now() - waitedMs;
  return isGoing && !hasGoneOn ? next(socket, data) : undefined;
}
