// Esc closes one thing. It stops the turn only when there was nothing to close.

/** Some menus, and Settings, have no role, but are drawn beside the app. */
const POPUPS = "[role=dialog], [role=menu], [role=listbox], body > :not(#root):has(button)";
const COMPOSER = "[data-slot=prompt-input-textarea]";

/** The keys that were pressed over a popup or in a field of another kind. @type {WeakSet<Event>} */
const claimed = new WeakSet();

// This runs before any of upstream's listeners has closed anything.
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape") return;
    const inField = event.target instanceof Element && event.target.matches(`:is(input, textarea):not(${COMPOSER})`);
    const hasPopup = [...document.querySelectorAll(POPUPS)].some((popup) => popup.getClientRects().length > 0);
    if (inField || hasPopup || event.isComposing) claimed.add(event);
  },
  { capture: true },
);

/** @param {boolean} _upstreams @param {KeyboardEvent} event */
export function closesSomethingElse(_upstreams, event) {
  return event.defaultPrevented || claimed.has(event);
}

/**
 * Wraps Stop, which upstream calls before anything else has seen the key.
 * @param {import("../shared/hooks.js").Next} stop @param {KeyboardEvent} event
 */
export function stopKey(stop, event) {
  if (!isChatInFront()) return;
  const last = (/** @type {Event} */ arrived) => arrived === event && !closesSomethingElse(false, event) && stop();
  // Whatever takes the key keeps it from getting here, or marks it.
  addEventListener("keydown", last, { once: true });
}

/** Not so in the Shell tab, or under a panel that covers the chat. */
function isChatInFront() {
  const chat = document.querySelector(".chat-composer-shell");
  if (!chat) return false;
  const { left, top, width, height } = chat.getBoundingClientRect();
  return chat.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}
