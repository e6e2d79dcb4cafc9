import { fileMenuKeys, withCommandKeys } from "./menus.js";

export { closesSomethingElse, stopKey } from "./escape.js";
export const commandMenu = withCommandKeys;
export const fileMenu = fileMenuKeys;

/** The chats with a message that waits for its files or its session. A new chat has no id. @type {Set<unknown>} */
const submitting = new Set();

/**
 * Wraps the composer's submit, which empties the box only once the message is on its way.
 * @param {import("../shared/hooks.js").Next<unknown, {chat: unknown}>} next @param {Event} event @param {unknown} queued
 */
export async function submit(next, event, queued) {
  const { chat } = next.scope;
  if (submitting.has(chat)) return event.preventDefault();
  submitting.add(chat);
  try {
    await next(event, queued);
  } finally {
    submitting.delete(chat);
  }
}

// After one click Send has become Stop, Stop has become Send, and a prompt has made room for the next.
const CHANGING = "[data-slot=prompt-input-footer] button, [data-slot=confirmation-actions] button";

addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest(CHANGING)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
