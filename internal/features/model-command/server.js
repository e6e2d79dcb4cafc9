import { chosenSetting } from "../shared/messages.js";

/** @typedef {"model" | "effort"} Setting */

const SETTERS = { model: "setSessionModel", effort: "setSessionEffort" };

/**
 * By session: what its composer last sent, and what a command has chosen since.
 * @type {Record<Setting, Map<string, {sent: unknown, chosen?: string}>>}
 */
const sessions = { model: new Map(), effort: new Map() };

/** @type {Record<string, (provider: string, sessionId: string, value: string) => unknown> | undefined} */
let models;

/**
 * A composer that has not heard of a change still sends the old value, which must not undo it.
 * @param {Record<string, unknown>} options
 * @param {string} sessionId
 * @param {typeof models} service
 */
export function sent(options, sessionId, service) {
  models = service;
  const current = { ...options };
  for (const [setting, bySession] of Object.entries(sessions)) {
    const session = bySession.get(sessionId);
    if (session?.chosen && session.sent === options[setting]) current[setting] = session.chosen;
    else bySession.set(sessionId, { sent: options[setting] });
  }
  return current;
}

/**
 * A choice from the composer's menu is meant, even if it is the old value.
 * @param {string} value
 * @param {Setting} setting
 * @param {string} sessionId
 */
export function picked(value, setting, sessionId) {
  sessions[setting].delete(sessionId);
  return value;
}

/**
 * @param {object[]} messages
 * @param {any} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId }) {
  const chosen = chosenSetting(frame);
  if (!chosen) return messages;
  const { setting, value } = chosen;
  models?.[SETTERS[setting]]("claude", sessionId, value);
  const session = sessions[setting].get(sessionId);
  if (session) session.chosen = value;
  return messages.map((message) => ({ ...message, kitChosen: { [setting]: value } }));
}
