import { isTyped } from "../shared/typed.js";

/**
 * @param {import("../shared/hooks.js").Next} next
 * @param {Claude.Row} row
 */
export function isPrompt(next, row) {
  return next(row) && isTyped(row);
}

/**
 * An edit hangs from the reply above it, while the prompt that it replaces can hang from the CLI's notes on that reply.
 * @param {import("../shared/hooks.js").Next} next
 * @param {Claude.Row[]} rows
 */
export function dropEdited(next, rows) {
  /** For each note, the nearest row above it that is not one. */
  const above = new Map();
  return next(
    rows.map((row) => {
      const parentUuid = above.get(row.parentUuid) ?? row.parentUuid;
      if (row.type === "user" && !row.isMeta) return { ...row, parentUuid };
      if (row.type !== "assistant" && row.uuid) above.set(row.uuid, parentUuid);
      return row;
    }),
  );
}
