import { chosenModel } from "../shared/messages.js";

/**
 * By session: the model that its composer last sent, and the one that /model has chosen since.
 * @type {Map<string, {sent: string, chosen?: string}>}
 */
const sessions = new Map();

/** @type {{setSessionModel(provider: string, sessionId: string, model: string): unknown} | undefined} */
let models;

/**
 * A composer that has not heard of the change still sends the old model, which must not undo it.
 * @param {string} model
 * @param {string} sessionId
 * @param {typeof models} service
 */
export function sent(model, sessionId, service) {
  models = service;
  const session = sessions.get(sessionId);
  if (session?.chosen && session.sent === model) return session.chosen;
  sessions.set(sessionId, { sent: model });
  return model;
}

/**
 * A choice from the model menu is meant, even if it is the old model.
 * @param {string} model
 * @param {string} sessionId
 */
export function picked(model, sessionId) {
  sessions.delete(sessionId);
  return model;
}

/**
 * @param {object[]} messages
 * @param {any} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId }) {
  const chosen = chosenModel(frame);
  if (!chosen) return messages;
  models?.setSessionModel("claude", sessionId, chosen);
  const session = sessions.get(sessionId);
  if (session) session.chosen = chosen;
  return messages.map((message) => ({ ...message, kitModel: chosen }));
}
