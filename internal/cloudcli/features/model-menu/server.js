import { runKitCommand } from "../shared/command.js";
import { describeCatalog, pinOptions } from "./menu.js";
import { menuSource } from "./source.js";

/** @typedef {import("./menu.js").Catalog} Catalog */

const source = menuSource(
  async (cached) => {
    const args = ["menu", "--json", `--cached=${cached}`];
    return JSON.parse(await runKitCommand("cloudcli-models", args, { timeout: 120_000 }));
  },
  (message) => console.warn(`[kit] models: ${message}`),
);

/** @type {Catalog["OPTIONS"]} */
let stockOptions = [];

export function start() {
  source.ready();
}

/**
 * Upstream awaits this before each turn too, which is why even the first turn has its pins.
 * @param {() => Promise<Catalog>} next
 */
export async function catalog(next) {
  const stock = await next();
  stockOptions = stock.OPTIONS;
  return describeCatalog(stock, await source.ready());
}

/**
 * @param {(options: object) => Claude.Options} next
 * @param {{effortModels?: Catalog}} options
 */
export function turnOptions(next, options = {}) {
  // A session can still run on an entry that has left the menu, and upstream looks its effort up there.
  const effortModels = options.effortModels && { OPTIONS: [...options.effortModels.OPTIONS, ...stockOptions] };
  return pinOptions(next({ ...options, effortModels }), source.current());
}
