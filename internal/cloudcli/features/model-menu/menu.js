// Applies the output of "cloudcli-models menu --json" to upstream's values.

/**
 * @typedef {object} Menu
 * @property {{value: string, label: string, description: string, model?: string, dropped?: string, send?: string}[]} entries
 * @property {{variable: string, model: string, source: string}[]} pins
 * @property {string[]} [warnings]
 *
 * @typedef {{OPTIONS: {value: string}[], DEFAULT: string}} Catalog
 */

/**
 * @param {Catalog} catalog
 * @param {Menu} menu
 * @returns {Catalog}
 */
export function describeCatalog(catalog, menu) {
  const options = catalog.OPTIONS.flatMap((option) => {
    const entry = menu.entries.find(({ value }) => value === option.value);
    if (entry?.dropped) return [];
    return entry ? { ...option, label: entry.label, description: entry.description } : option;
  });
  // The composer cannot send without a model.
  if (options.length === 0) return catalog;
  const initial = options.find(({ value }) => value === catalog.DEFAULT) ?? options[0];
  return { ...catalog, OPTIONS: options, DEFAULT: initial.value };
}

/**
 * Pins by environment, which leaves the alias with its "[1m]" to Claude Code, and reaches sub-agents too.
 * @param {{model: string, env?: object, settings?: {env?: object}}} options
 * @param {Menu} menu
 */
export function pinOptions(options, menu) {
  /** @param {string} source */
  const variables = (source) =>
    Object.fromEntries(menu.pins.filter((pin) => pin.source === source).map((pin) => [pin.variable, pin.model]));

  const pinned = {
    ...options,
    model: menu.entries.find(({ value }) => value === options.model)?.send ?? options.model,
    env: { ...(options.env ?? process.env), ...variables("gateway") },
  };
  // Claude Code lets settings.json override its environment, and only settings passed as a flag override that.
  const forced = variables("forced");
  if (Object.keys(forced).length > 0) {
    pinned.settings = { ...options.settings, env: { ...options.settings?.env, ...forced } };
  }
  return pinned;
}
