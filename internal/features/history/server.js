import { commandOutput, sentence, textOf } from "../shared/messages.js";

/** @import { Next } from "../shared/hooks.js" */

/**
 * Only two types of row speak, so a kind of bookkeeping that is yet to come is covered too.
 * @param {any} row
 */
const isBookkeeping = (row) => row.message !== undefined && row.type !== "user" && row.type !== "assistant";

/** @param {any} row */
const isCaveat = (row) => row?.type === "user" && textOf(row).trimStart().startsWith("<local-command-caveat>");

/**
 * Keeps just the row's place in the chain of parents, which editing a message walks.
 * @param {any} row
 */
export function withoutBookkeeping(row) {
  return isBookkeeping(row) ? { uuid: row.uuid, parentUuid: row.parentUuid, type: row.type } : row;
}

/**
 * @param {Next} next
 * @param {any} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  if (isCaveat(row)) return [];
  // Upstream unwraps a command's output only when it is a plain string on stdout.
  const output = row?.type === "user" && commandOutput(row);
  if (output) return output.text ? [sentence(row, sessionId, output.text)] : [];
  return next(row, sessionId);
}

/**
 * @param {Next} next
 * @param {any} row
 */
export function searchable(next, row) {
  if (isBookkeeping(row) || row.isMeta || isCaveat(row)) return null;
  const output = commandOutput(row);
  if (output) return output.text ? { text: output.text, role: "assistant" } : null;
  return next(row);
}
