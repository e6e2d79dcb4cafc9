import { textOf } from "../shared/messages.js";

const writtenByTheCLI = /^\s*(<task-notification>|<local-command-|\[Request interrupted)/;

/**
 * @param {import("../shared/hooks.js").Next} next
 * @param {any} row
 */
export function isPrompt(next, row) {
  return next(row) && row.origin?.kind !== "task-notification" && !writtenByTheCLI.test(textOf(row));
}
