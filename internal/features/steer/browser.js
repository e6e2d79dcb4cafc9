// Lets the composer send while Claude is working, and says under each such message whether it has been taken.

import { h, renderers } from "../rows/row.js";

/** @type {Record<string, string>} */
const LABELS = { pending: "Not taken yet", taken: "Taken mid-turn", late: "Taken as the next turn" };

renderers.set("steer", ({ kit }, bubble) =>
  h(
    "div",
    { className: `kit-steer kit-steer-${kit.state}` },
    bubble,
    h("span", { className: "kit-steer-state" }, LABELS[kit.state]),
  ),
);

let composerCanSteer = false;

/** `__cloudcliSteer = false` in the console gives one tab upstream's queue back. */
function steers() {
  return composerCanSteer && /** @type {any} */ (globalThis).__cloudcliSteer !== false;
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
