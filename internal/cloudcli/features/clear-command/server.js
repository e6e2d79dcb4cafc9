import { randomUUID } from "node:crypto";
import path from "node:path";
import { commandOutput, sentence } from "../shared/messages.js";

/** @type {Upstream.Scope} */
let upstream;

/** By session, the frame that announced a reset, until the CLI gives its new id. @type {Map<string, Claude.Row>} */
const resets = new Map();

/** @param {typeof upstream} parts */
export function connect(parts) {
  upstream = parts;
}

/**
 * @param {object[]} messages
 * @param {Claude.Row} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId, writer }) {
  if (frame.type === "conversation_reset") resets.set(sessionId, frame);
  if (frame.subtype !== "init") return messages;
  const reset = resets.get(sessionId);
  resets.delete(sessionId);
  const old = upstream.sessionsDb.getSessionById(sessionId);
  // An edit of the first message starts the CLI afresh too.
  if (old?.provider_session_id && old.provider_session_id !== frame.session_id) {
    moveOn(old, frame.session_id, reset ? "/clear" : "an edit");
    writer.setSessionId?.(frame.session_id);
  }
  return reset ? [...messages, cleared(reset.user_message_uuid, reset.timestamp, sessionId)] : messages;
}

/**
 * @param {string} commandId all that the live frame and the transcript have in common
 * @param {string | undefined} timestamp
 * @param {string} sessionId
 */
function cleared(commandId, timestamp, sessionId) {
  const text = "Context cleared. The earlier conversation is a session of its own in the sidebar.";
  return sentence({ uuid: `${commandId}_cleared`, timestamp }, sessionId, text, { type: "cleared" });
}

/**
 * Points the chat at the CLI's new session, and keeps the old transcript as a session of its own.
 * @param {Upstream.Session} old the chat's row
 * @param {string} cliSessionId
 * @param {string} cause
 */
function moveOn(old, cliSessionId, cause) {
  const { sessionsDb, getConnection } = upstream;
  const transcript = old.jsonl_path && path.join(path.dirname(old.jsonl_path), `${cliSessionId}.jsonl`);
  const keptId = randomUUID();

  // Upstream's helpers for this delete any row whose own id is the CLI's, and a chat begun in a terminal has such a row.
  const db = getConnection();
  const point = db.prepare("UPDATE sessions SET provider_session_id = ?, jsonl_path = ? WHERE session_id = ?");
  db.transaction(() => {
    point.run(cliSessionId, transcript, old.session_id);
    sessionsDb.createAppSession(
      keptId,
      "claude",
      old.project_path,
      `${old.custom_name ?? "Session"} (before ${cause})`,
    );
    point.run(old.provider_session_id, old.jsonl_path, keptId);
    if (old.model) sessionsDb.setSessionModel(keptId, old.model);
    if (old.effort) sessionsDb.setSessionEffort(keptId, old.effort);
  })();
}

/**
 * @param {import("../shared/hooks.js").Next} next
 * @param {Claude.Row} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  const output = commandOutput(row);
  const isClear = output?.command === "clear" && !output.text;
  return isClear ? [cleared(row.parentUuid, row.timestamp, sessionId)] : next(row, sessionId);
}
