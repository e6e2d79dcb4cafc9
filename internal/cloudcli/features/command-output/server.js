import { codeBlock, commandOutput, sentence } from "../shared/messages.js";

/**
 * @param {import("../shared/hooks.js").Next} next
 * @param {Claude.Row} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  const output = commandOutput(row);
  if (!output?.text) return next(row, sessionId);
  return [sentence(row, sessionId, asMarkdown(output.text))];
}

/**
 * Some commands write markdown. Others line up columns with spaces, which only a code block keeps.
 * @param {string} text
 */
function asMarkdown(text) {
  return text.startsWith("#") || !/\S {2,}\S/.test(text) ? text : codeBlock(text);
}
