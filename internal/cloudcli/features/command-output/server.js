import { commandOutput, sentence } from "../shared/messages.js";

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
  if (text.startsWith("#") || !/\S {2,}\S/.test(text)) return text;
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text\n${text}\n${fence}`;
}
