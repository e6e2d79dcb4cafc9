// Holds the server halves, and announces them to the browser's.

import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { announcementPath, guard } from "./hooks.js";

/** @type {{id: string, revision: string, hooks: ReturnType<typeof guard>}[]} */
const halves = [];
let whole = false;

/**
 * A feature's seams span files, and a patch that was cut short has switched only some. Then no hook acts.
 * @param {string[]} files those that must import this very folder, from the package's root
 */
export function expect(files) {
  const folder = fileURLToPath(new URL("..", import.meta.url));
  whole = files.every((file) => readFileSync(path.join(folder, "../..", file), "utf8").includes(path.basename(folder)));
  if (!whole)
    console.warn("[kit] patching did not finish, so the server runs as upstream's: start it with cloudcli-start");
}

/**
 * @param {string} id
 * @param {Record<string, string>} revisions its own, and those of the halves that it needs
 * @param {Record<string, unknown>} module
 */
export function attach(id, revisions, module) {
  const hooks = guard(id, module, () => whole);
  if (whole) halves.push({ id, revision: revisions[id], hooks });
  return hooks;
}

/** @param {Record<string, string>} defaults */
export function setDefaults(defaults) {
  for (const [name, value] of Object.entries(defaults)) process.env[name] ??= value;
}

/** @param {Upstream.App} app before any of its own middleware */
export function start(app) {
  const revisions = Object.fromEntries(halves.map(({ id, revision }) => [id, revision]));
  app.get(announcementPath, (_request, response) => {
    response.set({ "Cache-Control": "no-store" }).json(revisions);
  });
  for (const { hooks } of halves) hooks.start?.(app);
}
