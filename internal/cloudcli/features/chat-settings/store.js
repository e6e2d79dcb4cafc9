// Keeps each chat's settings in CloudCLI's database: model and effort in the
// session's own columns, and the rest as a row of its table of keys and values.

import { upstream } from "../turns/conversations.js";

/**
 * Each is undefined until the chat's first message or a change sets it.
 * @typedef {object} Settings
 * @property {string} [permissionMode]
 * @property {string} [model]
 * @property {string} [effort]
 * @property {import("./tools.js").Tools} [toolsSettings]
 *
 * @typedef {{id: string, setting: string, text: string, timestamp: string}} Notice the row about a change
 * @typedef {{provider: string, hasHistory: boolean, settings: Settings, notices: Notice[]}} Chat
 */

const FORMAT = 1;
const PREFIX = "kit.chat.";

/** @param {string | null} sessionId @returns {(Settings & {notices: Notice[]}) | null} */
function stored(sessionId) {
  const value = upstream
    .getConnection()
    .prepare("SELECT value FROM app_config WHERE key = ?")
    .pluck()
    .get(PREFIX + sessionId);
  return JSON.parse(value ?? "null");
}

/** @param {string} sessionId @returns {Chat | undefined} */
export function readChat(sessionId) {
  const session = upstream.sessionsDb.getSessionById(sessionId);
  if (!session) return undefined;
  const own = stored(sessionId);
  // A fork goes on as its parent would.
  const { permissionMode, toolsSettings } = own ?? stored(session.forked_from_session_id) ?? {};
  const notices = own?.notices ?? [];
  const settings = {
    permissionMode,
    toolsSettings,
    model: session.model ?? undefined,
    effort: session.effort ?? undefined,
  };
  return { provider: session.provider, hasHistory: Boolean(session.provider_session_id), settings, notices };
}

/** @param {string} sessionId @param {Chat} chat */
export function writeChat(sessionId, { settings: { model, effort, ...rest }, notices }) {
  upstream
    .getConnection()
    .prepare("INSERT OR REPLACE INTO app_config (key, value) VALUES (?, ?)")
    .run(PREFIX + sessionId, JSON.stringify({ format: FORMAT, ...rest, notices }));
  if (model) upstream.sessionsDb.setSessionModel(sessionId, model);
  if (effort) upstream.sessionsDb.setSessionEffort(sessionId, effort);
}

/** The provider's chats that have settings. @param {string} provider @returns {string[]} */
export function chatsOf(provider) {
  const query = "SELECT session_id FROM sessions JOIN app_config ON key = ? || session_id WHERE provider = ?";
  return upstream.getConnection().prepare(query).pluck().all(PREFIX, provider);
}

export function forgetDeletedChats() {
  const query =
    "DELETE FROM app_config WHERE key GLOB @prefix || '*' AND key NOT IN (SELECT @prefix || session_id FROM sessions)";
  upstream.getConnection().prepare(query).run({ prefix: PREFIX });
}

/** @template T @param {() => T} work @returns {T} */
export function inOneWrite(work) {
  return upstream.getConnection().transaction(work)();
}
