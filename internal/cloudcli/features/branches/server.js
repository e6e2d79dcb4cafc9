import { textOf } from "../shared/messages.js";

const writtenByTheCLI = /^\s*(<task-notification>|<local-command-|\[Request interrupted)/;

/**
 * @param {import("../shared/hooks.js").Next} next
 * @param {any} row
 */
export function isPrompt(next, row) {
  return next(row) && row.origin?.kind !== "task-notification" && !writtenByTheCLI.test(textOf(row));
}

/**
 * An edit hangs from the reply above it, while the prompt that it replaces can hang from the CLI's notes on that reply.
 * @param {import("../shared/hooks.js").Next} next
 * @param {any[]} rows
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
