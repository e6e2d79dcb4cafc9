import { commandOutput, isFiller, sentence, textOf } from "../shared/messages.js";
import { isTyped, readRow } from "../shared/typed.js";
import { asSteer, asUserRow, isSteer } from "./steers.js";

export { placeSteers } from "./steers.js";

/** @import { Next } from "../shared/hooks.js" */

/**
 * Only two types of row speak, so a kind of bookkeeping that is yet to come is covered too.
 * @param {Claude.Row} row
 */
const isBookkeeping = (row) => row.message !== undefined && row.type !== "user" && row.type !== "assistant";

/**
 * What the CLI writes for the model alone: a note before a command, and a filler for a turn that was cut off.
 * @param {Claude.Row} row
 */
function isForTheModel(row) {
  if (row?.type === "user") return textOf(row).trimStart().startsWith("<local-command-caveat>");
  return isFiller(row);
}

/**
 * A hook has blocked a prompt, which is then recorded nowhere else, or has ended the turn.
 * @param {Claude.Row} row
 */
const isHookVerdict = (row) =>
  row?.subtype === "informational" && (row.prevent_continuation ?? row.preventContinuation);

/** What the kit's plugin told a terminal, which still has the prompt. @param {Claude.Row} row */
const isHeldBackNote = (row) => isHookVerdict(row) && row.content.startsWith("Prompt dropped by a hook: this session ");

/**
 * Another model answers than the composer names.
 * @param {Claude.Row} row
 */
const isFallback = (row) => row?.subtype === "model_fallback" || row?.subtype === "model_refusal_fallback";

/**
 * The CLI's reason quotes the API's error. It is folded, or an error that every model gives would show once for each.
 * @param {Claude.Row} row
 * @param {string} sessionId
 */
function fallbackNotice(row, sessionId) {
  const text = `Switched to ${row.fallback_model ?? row.fallbackModel}`;
  return sentence(row, sessionId, text, { type: "warning", details: { label: "Why", text: row.content } });
}

/**
 * Keeps just the row's place in the chain of parents, which editing a message walks.
 * @param {Claude.Row} row
 */
export function withoutBookkeeping(row) {
  return isBookkeeping(row) ? { uuid: row.uuid, parentUuid: row.parentUuid, type: row.type } : row;
}

/**
 * @param {Next<Upstream.Frame[]>} next
 * @param {Claude.Row} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  if (isForTheModel(row) || isHeldBackNote(row)) return [];
  if (isSteer(row)) return next(asUserRow(row), sessionId).map((bubble) => asSteer(bubble, "taken"));
  if (isHookVerdict(row)) return [{ ...sentence(row, sessionId, row.content), kind: "error" }];
  if (isFallback(row)) return [fallbackNotice(row, sessionId)];
  // Upstream unwraps a command's output only when it is a plain string on stdout.
  const output = row?.type === "user" && commandOutput(row);
  if (output) return output.text ? [sentence(row, sessionId, output.text)] : [];
  return next(row, sessionId);
}

/**
 * @param {Next} next
 * @param {Claude.Row} row
 */
export function searchable(next, row) {
  if (isBookkeeping(row) || row.isMeta || isForTheModel(row)) return null;
  const { kind, text, detail } = readRow(row);
  if (kind === "message") return next({ ...row, type: "user", message: { role: "user", content: text } });
  if (!kind) return next(row);
  return text ? { text: detail ? `${text}\n${detail}` : text, role: isTyped(row) ? "user" : "assistant" } : null;
}
