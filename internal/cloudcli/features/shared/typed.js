// Claude Code writes many rows in the user's name. internal/claude/typed is the same rule in Go, and both run one table of cases.

import { textOf } from "./messages.js";

const BY_THE_CLI = /^\s*(<local-command-|<task-notification>|\[Request interrupted)/;

/** Whether the user typed it. @param {Claude.Row} row */
export function isTyped(row) {
  // A message that the model took in the middle of a turn is an attachment.
  const queued = row.attachment?.type === "queued_command" && row.attachment.commandMode === "prompt" && row.attachment;
  if (!queued && (row.type !== "user" || row.isCompactSummary)) return false;
  const { isMeta, origin } = queued || row;
  const content = queued ? queued.prompt : row.message?.content;
  const isResult = Array.isArray(content) && content.some((block) => block?.type === "tool_result");
  if (row.isSidechain || isMeta || (origin?.kind ?? "human") !== "human" || isResult) return false;
  return !BY_THE_CLI.test(textOf({ message: { content } }));
}
