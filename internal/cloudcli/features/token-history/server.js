import { budget, sessionModels } from "../token-chip/budget.js";
import { readContext } from "../token-chip/reading.js";

/**
 * @param {unknown} _next
 * @param {Claude.Row[]} rows
 */
export function summarize(_next, rows) {
  const newest = rows.findLast(readContext);
  const reply = rows.findLast(isReply);
  return budget(
    readContext(newest),
    sessionModels.get(newest?.sessionId ?? "") ?? reply?.requestedModel ?? reply?.message?.model,
  );
}

/**
 * @param {unknown} next
 * @param {string} transcript
 */
export function summarizeText(next, transcript) {
  const lines = transcript.split("\n");
  const lastReply = lines.findLastIndex((line) => isReply(parse(line)));
  return summarize(next, lines.slice(Math.max(lastReply, 0)).map(parse));
}

/** @param {string} line */
function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null; // empty, or half written
  }
}

/**
 * Whether the end of a transcript will do, or all of it has to be read.
 * @param {unknown} _next
 * @param {Claude.Row[]} rows
 */
export function isEnough(_next, rows) {
  return rows.some(isReply);
}

/** @param {Claude.Row} row */
function isReply(row) {
  return row?.type === "assistant" && readContext(row) !== null;
}
