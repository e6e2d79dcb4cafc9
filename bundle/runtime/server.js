// Holds the server halves, and announces them to the browser's.

import { announcementPath, guard } from "./hooks.js";

/** @type {{id: string, revision: string, hooks: ReturnType<typeof guard>}[]} */
const halves = [];

/**
 * @param {string} id
 * @param {string} revision
 * @param {Record<string, unknown>} module
 */
export function attach(id, revision, module) {
  const hooks = guard(id, module, () => true);
  halves.push({ id, revision, hooks });
  return hooks;
}

/** @param {Record<string, string>} defaults */
export function setDefaults(defaults) {
  for (const [name, value] of Object.entries(defaults)) process.env[name] ??= value;
}

/** @param {any} app upstream's Express app, before any of its own middleware */
export function start(app) {
  const revisions = Object.fromEntries(halves.map(({ id, revision }) => [id, revision]));
  app.get(announcementPath, (/** @type {unknown} */ _request, /** @type {any} */ response) => {
    response.set("Cache-Control", "no-store").json(revisions);
  });
  for (const { hooks } of halves) hooks.start?.(app);
}
