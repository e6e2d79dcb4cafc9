import { codeBlock, sentence } from "../shared/messages.js";
import { readRow, unescaped, withoutPasteTags } from "../shared/typed.js";

/** @import { Next } from "../shared/hooks.js" */

/**
 * @param {Next<Upstream.Frame[]>} next
 * @param {Claude.Row | null} row
 * @param {string} sessionId
 */
export function normalize(next, row, sessionId) {
  if (!row || row.parent_tool_use_id) return next(row, sessionId);
  const { kind, text, detail, failed } = readRow(row);
  // It has no anchor, as the composer could not run it again.
  const bubble = (/** @type {string} */ content) => [{ ...sentence(row, sessionId, content), role: "user" }];

  if (kind === "shell") return bubble(/[`\n]/.test(text) ? codeBlock(text) : `\`${text}\``);
  if (kind === "command" && row.type === "system") return bubble(text);
  if (kind === "shell-output") {
    return text ? [sentence(row, sessionId, codeBlock(text), { type: "output", text })] : [];
  }
  if (kind === "report") {
    const details = detail ? { label: "What it reported", text: detail } : undefined;
    const content = detail ? `${text}\n\n${detail}` : text;
    return [sentence(row, sessionId, content, { type: failed ? "warning" : "note", text, details })];
  }
  const messages = next(row, sessionId);
  if (kind !== "message") return messages;
  return messages.map((message) => ({ ...message, content: withoutPasteTags(message.content ?? "") }));
}

/** @param {Next<string>} next @param {unknown[]} args */
export function reportField(next, ...args) {
  return unescaped(next(...args));
}
