import { randomUUID } from "node:crypto";
import path from "node:path";
import { commandOutput, sentence } from "../shared/messages.js";

const cleared = "Context cleared. The earlier conversation is a session of its own in the sidebar.";

/** @type {{sessionsDb: any, getConnection: () => any}} */
let upstream;

/** The sessions whose CLI has announced a reset, but not yet its new id. */
const resetting = new Set();

/** @param {typeof upstream} parts */
export function connect(parts) {
  upstream = parts;
}

/**
 * @param {object[]} messages
 * @param {any} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId, writer }) {
  if (frame.type === "conversation_reset") resetting.add(sessionId);
  if (frame.subtype !== "init") return messages;
  const isClear = resetting.delete(sessionId);
  const old = upstream.sessionsDb.getSessionById(sessionId);
  // An edit of the first message starts the CLI afresh too.
  if (old?.provider_session_id && old.provider_session_id !== frame.session_id) {
    moveOn(old, frame.session_id, isClear ? "/clear" : "an edit");
    writer.setSessionId?.(frame.session_id);
  }
  return isClear ? [...messages, sentence(frame, sessionId, cleared)] : messages;
}

/**
 * Points the chat at the CLI's new session, and keeps the old transcript as a session of its own.
 * @param {any} old the chat's row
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
  })();
}

/**
 * @param {import("../shared/hooks.js").Next} next
 * @param {any} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  const output = commandOutput(row);
  return output?.command === "clear" && !output.text ? [sentence(row, sessionId, cleared)] : next(row, sessionId);
}

// Once a chat begun in a terminal is cleared, its own id is also the CLI's id of the
// conversation that was kept. These two stop the sidebar from taking one for the other.

/**
 * @param {object | null} byCLIId
 * @param {string} id
 */
export function announcedRow(byCLIId, id) {
  return upstream.sessionsDb.getSessionById(id) ?? byCLIId;
}

/**
 * @param {string | null} cliId
 * @param {{session_id: string}} row
 */
export function announcedAlias(cliId, row) {
  return cliId !== row.session_id && upstream.sessionsDb.getSessionById(cliId) ? null : cliId;
}
