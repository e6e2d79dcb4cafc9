// Lets the composer send while Claude is working, and says under each such message whether it has been taken.

import { h, renderers } from "../rows/row.js";
import { replaceRows } from "../shared/session-store.js";

/** @type {Record<string, string>} */
const LABELS = {
  pending: "Not taken yet",
  taken: "Taken mid-turn",
  late: "Taken as the next turn",
  blocked: "Blocked by a hook",
};

renderers.set("steer", ({ kit }, bubble) =>
  h(
    "div",
    { className: `kit-steer kit-steer-${kit.state}` },
    bubble,
    h("span", { className: "kit-steer-state" }, LABELS[kit.state]),
  ),
);

/**
 * The CLI says that it has taken a message before it says that a hook has blocked it.
 * @param {boolean} handled
 * @param {{sessionId: string, blocked?: string[]}} frame
 * @param {Upstream.Store} store
 */
export function onFrame(handled, { sessionId, blocked }, store) {
  if (!blocked) return handled;
  for (const row of store.getSessionSlot(sessionId)?.realtimeMessages ?? []) {
    if (row.kit?.type !== "steer" || !blocked.some((id) => row.id.startsWith(id))) continue;
    replaceRows(store, sessionId, (old) => old === row, { ...row, kit: { ...row.kit, state: "blocked" } });
  }
  return handled;
}

let composerCanSteer = false;

/** `__cloudcliSteer = false` in the console gives one tab upstream's queue back. */
function steers() {
  return composerCanSteer && Reflect.get(globalThis, "__cloudcliSteer") !== false;
}

/** @param {{editingAnchorId?: string | null}} composer @param {string} provider */
export function onComposer(composer, provider) {
  composerCanSteer = provider === "claude" && !composer.editingAnchorId;
  return composer;
}

/** @param {boolean} busy */
export function holdsBack(busy) {
  return busy && !steers();
}

/** @param {string} upstreams */
export function hint(upstreams) {
  return steers() ? "Send now to steer this turn" : upstreams;
}

/** @param {string} upstreams */
export function buttonLabel(upstreams) {
  return steers() ? "Steer this turn" : upstreams;
}
