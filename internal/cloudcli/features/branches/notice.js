// Words a fork.

import { blocksOf, isFiller, textOf } from "../shared/messages.js";
import { isTyped, readRow } from "../shared/typed.js";

const QUOTED = { messages: 3, characters: 60 };

/** @param {Claude.Row[]} lost the rows that the model is no longer given */
export function forkNotice(lost) {
  const messages = lost.filter(isTyped).map((row) => readRow(row).text);
  const quotes = messages.slice(0, QUOTED.messages).map(quote);
  if (messages.length > quotes.length) quotes.push(`${messages.length - quotes.length} more`);
  const what = quotes.length > 0 ? `${quotes.join(", ")} and what followed` : "some of its own work";
  return {
    text: `This conversation split in two, as when two programs write to it at once. Claude no longer remembers ${what}.`,
    details: { label: "What Claude no longer remembers", text: lost.flatMap(lines).join("\n\n") },
  };
}

/** @param {string} text */
function quote(text) {
  const start = [...text.slice(0, 4 * QUOTED.characters).replace(/\s+/g, " ")];
  return `“${start.slice(0, QUOTED.characters).join("")}${start.length > QUOTED.characters ? "…" : ""}”`;
}

/** @param {Claude.Row} row */
function lines(row) {
  if (row.type !== "assistant") {
    const { text } = readRow(row);
    return text ? [isTyped(row) ? `You: ${text}` : text] : [];
  }
  const said = textOf(row) && !isFiller(row) ? [`Claude: ${textOf(row)}`] : [];
  const used = blocksOf(row)
    .filter(({ type }) => type === "tool_use")
    .map(({ name, input }) => [`Claude used ${name}`, input?.command ?? input?.file_path].filter(Boolean).join(": "));
  return [...said, ...used];
}
