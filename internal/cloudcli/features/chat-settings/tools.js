// A chat's tool lists, in the shape that CloudCLI's Settings has for its provider.

/** @typedef {Record<string, unknown>} Tools */

const LISTS = ["allowedTools", "disallowedTools", "allowedCommands", "disallowedCommands"];

/**
 * One difference between two sets of lists. With no entry, it is the switch that skips every prompt.
 * @typedef {{list: string, entry?: string, added: boolean}} ToolChange
 */

/** @param {Tools} tools @param {string} list @returns {string[]} */
function entriesOf(tools, list) {
  const entries = tools[list];
  return Array.isArray(entries) ? entries.map(String) : [];
}

/** @param {Tools} before @param {Tools} after @returns {ToolChange[]} */
export function toolChanges(before, after) {
  /** @type {(list: string, from: Tools, to: Tools, added: boolean) => ToolChange[]} */
  const onlyIn = (list, from, to, added) => {
    const known = new Set(entriesOf(from, list));
    return entriesOf(to, list).flatMap((entry) => (known.has(entry) ? [] : { list, entry, added }));
  };
  const changes = LISTS.flatMap((list) => [
    ...onlyIn(list, before, after, true),
    ...onlyIn(list, after, before, false),
  ]);
  const skips = Boolean(after.skipPermissions);
  return skips === Boolean(before.skipPermissions) ? changes : [...changes, { list: "skipPermissions", added: skips }];
}

/** @param {Tools} tools @param {ToolChange[]} changes */
export function withChanges(tools, changes) {
  const changed = { ...tools };
  for (const { list, entry, added } of changes) {
    const others = entriesOf(changed, list).filter((other) => other !== entry);
    changed[list] = entry === undefined ? added : others.concat(added ? entry : []);
  }
  return changed;
}

/** Whether the agent may do less afterwards. @param {ToolChange} change */
export function restricts({ list, added }) {
  return list.startsWith("disallowed") === added;
}

/** @param {ToolChange} change */
export function inWords({ list, entry, added }) {
  if (entry === undefined) return added ? "permission prompts skipped" : "permission prompts no longer skipped";
  return `${entry} ${added ? "" : "no longer "}${list.startsWith("disallowed") ? "blocked" : "allowed"}`;
}
