import { commandOutput } from "../shared/messages.js";

/** @type {Upstream.SessionsDb} */
let sessions;

/** @param {typeof sessions} sessionsDb */
export function connect(sessionsDb) {
  sessions = sessionsDb;
}

/**
 * Upstream tells the sidebar when it sees the transcript change.
 * @param {object[]} messages
 * @param {Claude.Row} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId }) {
  const output = commandOutput(frame);
  const name = output?.command === "rename" && /^Session renamed to: (.+)/.exec(output.text)?.[1];
  if (name) sessions.updateSessionCustomName(sessionId, name);
  return messages;
}
