// A process that dies writes nothing. What shows it is a turn with no end: at the end of the transcript, or before a filler.

import { blocksOf, isFiller, textOf } from "../shared/messages.js";
import { readRow } from "../shared/typed.js";

/**
 * The turns that have no end, each by the last row that spoke in it. The one that ends the transcript has no filler.
 * @param {Claude.Row[]} rows
 * @returns {{last: Claude.Row, filler?: Claude.Row}[]}
 */
export function unfinishedTurns(rows) {
  const turns = [];
  /** @type {Claude.Row | undefined} */
  let last;
  for (const row of rows) {
    if (row.isSidechain) continue;
    const { kind } = readRow(row);
    if (isFiller(row)) {
      if (last) turns.push({ last, filler: row });
      last = undefined;
    } else if (row.type === "assistant") {
      last = leadsOn(row) ? row : undefined;
    } else if (kind === "message" || (kind === "command" && row.type === "user")) {
      last = row;
    } else if (["interruption", "command-output", "shell"].includes(kind) || endsTurn(row)) {
      last = undefined;
    }
  }
  return last ? [...turns, { last }] : turns;
}

/** @param {Claude.Row} reply */
function leadsOn(reply) {
  const onlyThinks = !textOf(reply) && reply.message?.stop_reason !== "end_turn";
  return onlyThinks || blocksOf(reply).some(({ type }) => type === "tool_use");
}

/** A terminal notes each turn's end, and a hook or a tool can end one with no reply. @param {Claude.Row} row */
function endsTurn({ subtype, preventContinuation, attachment, toolEndsTurn }) {
  return (
    subtype === "turn_duration" ||
    preventContinuation ||
    toolEndsTurn ||
    ["hook_stopped_continuation", "max_turns_reached"].includes(attachment?.type ?? "")
  );
}
