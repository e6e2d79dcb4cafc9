// The mode that the user has chosen in this tab, from the choice until the server has it.

/** Tab steps through the modes, and a running turn must not get those that it only passes. */
const SETTLE_MS = 1000;

/** @typedef {{type: "kit.settings", id: string, sessionId: string, mode: string}} Choice */

/** By chat. One stays until it is answered, so a lost connection only delays it. @type {Map<string, Choice>} */
const unanswered = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let settling;
let isStep = false;
/** @type {((frame: object) => void) | undefined} */
let send;

/** Until a server has shown that it knows such a frame, none is sent. @param {typeof send} sender */
export function sendChoicesBy(sender) {
  send = sender;
}

/** The next choice is made with Tab. */
export function stepsNext() {
  isStep = true;
}

/** @param {string | null | undefined} sessionId @param {string} mode */
export function choose(sessionId, mode) {
  if (sessionId) unanswered.set(sessionId, { type: "kit.settings", id: String(Math.random()), sessionId, mode });
  clearTimeout(settling);
  if (isStep) settling = setTimeout(sendChoices, SETTLE_MS);
  else sendChoices();
  isStep = false;
}

export function sendChoices() {
  clearTimeout(settling);
  for (const choice of unanswered.values()) send?.(choice);
}

/**
 * Says whether the chat's choice still waits for its answer.
 * @param {string} sessionId @param {string} [answered] the id of a choice
 */
export function isAwaited(sessionId, answered) {
  if (unanswered.get(sessionId)?.id === answered) unanswered.delete(sessionId);
  return unanswered.has(sessionId);
}
