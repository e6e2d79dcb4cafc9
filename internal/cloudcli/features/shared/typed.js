// Claude Code writes many rows in the user's name. internal/claude/typed is the same rule in Go, and both run one table of cases.

import { commandOutput, plain, textOf } from "./messages.js";

/**
 * What a row is, as plain text. The kind is empty for a reply, a tool's result, a note for the model and bookkeeping.
 * @typedef {object} Read
 * @property {"" | "message" | "command" | "shell" | "shell-output" | "command-output" | "report" | "interruption"} kind
 * @property {string} text
 * @property {string} [detail] of a report: an agent's result or a monitor's event
 * @property {boolean} [failed]
 */

/** @type {Read} */
const NOTHING = { kind: "", text: "" };

/** Whether the user typed it. @param {Claude.Row} row */
export function isTyped(row) {
  return ["message", "command", "shell"].includes(readRow(row).kind);
}

/** @param {Claude.Row} row @returns {Read} */
export function readRow(row) {
  // What the model took in the middle of a turn is an attachment.
  const queued = row.attachment?.type === "queued_command" ? row.attachment : undefined;
  const isLocal = row.subtype === "local_command";
  if (!queued && !isLocal && (row.type !== "user" || row.isCompactSummary)) return NOTHING;
  const { isMeta, origin } = queued ?? row;
  const content = queued?.prompt ?? (isLocal ? row.content : row.message?.content);
  const isResult = Array.isArray(content) && content.some((block) => block?.type === "tool_result");
  if (row.isSidechain || isMeta || isResult) return NOTHING;
  const mode = queued ? queued.commandMode : isLocal ? "cli" : "prompt";
  return readText(textOf({ message: { content } }), origin?.kind ?? (mode === "prompt" ? "human" : mode));
}

/** @param {string} text @param {string | undefined} origin @returns {Read} */
function readText(text, origin) {
  const tag = /^\s*<([a-z-]+)>/.exec(text)?.[1] ?? "";
  if (tag === "task-notification") {
    return {
      kind: "report",
      text: unescaped(inside(text, "summary")) || "Background task finished",
      detail: plain(unescaped(inside(text, "result") || inside(text, "event"))),
      failed: ["failed", "killed"].includes(inside(text, "status")),
    };
  }
  if (origin === "task-notification") return { kind: "report", text };
  if (origin !== "human" && origin !== "cli") return NOTHING;
  const output = commandOutput(/** @type {Claude.Row} */ ({ local_command_source: text }));
  if (output) return { kind: "command-output", ...output };
  const name = tag.startsWith("command-") && inside(text, "command-name");
  if (name) return { kind: "command", text: `${name} ${inside(text, "command-args")}`.trim() };
  if (origin === "cli" || tag === "local-command-caveat") return NOTHING;
  if (tag === "bash-input") return { kind: "shell", text: `!${inside(text, tag)}` };
  if (tag === "bash-stdout" || tag === "bash-stderr") {
    const stdout = inside(text, "bash-stdout").replace(/<\/?persisted-output>/g, "");
    return { kind: "shell-output", text: plain(unescaped(`${stdout}\n${inside(text, "bash-stderr")}`)) };
  }
  if (/^\s*\[Request interrupted/.test(text)) return { kind: "interruption", text: "" };
  return { kind: "message", text: withoutPasteTags(text) };
}

/** A terminal puts them around a long paste. @param {string} text */
export function withoutPasteTags(text) {
  return text.replace(/\n?<\/?pasted_content id="\w+">\n?/g, "");
}

/**
 * The text from a tag's first opening to its last closing, since not all of it is escaped.
 * @param {string} text @param {string} tag
 */
function inside(text, tag) {
  const start = text.indexOf(`<${tag}>`);
  const rest = start < 0 ? "" : text.slice(start + tag.length + 2);
  const end = rest.lastIndexOf(`</${tag}>`);
  return (end < 0 ? rest : rest.slice(0, end)).trim();
}

/** Claude Code escapes a report and a shell's output. @param {string} text */
export function unescaped(text) {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
