// Reads the CLI's frames and transcript rows, and makes CloudCLI's messages.

/**
 * The second argument that the seam OnCLIFrame gives its hook.
 * @typedef {{sessionId: string, writer: {send(message: object): void, setSessionId?(id: string): void}}} Run
 */

/**
 * A row's text, whether its content is a string or a list of blocks.
 * @param {Pick<Claude.Row, "message"> | null} row
 * @returns {string}
 */
export function textOf(row) {
  const content = row?.message?.content;
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((block) => (block?.type === "text" ? [block.text] : [])).join("\n");
}

/** Whether it is what a resumed CLI puts where a reply is missing. @param {Claude.Row | null} row */
export function isFiller(row) {
  return row?.message?.model === "<synthetic>" && textOf(row) === "No response requested.";
}

/** A row's blocks. Plain text has none. @param {Claude.Row} row */
export function blocksOf({ message }) {
  return Array.isArray(message?.content) ? message.content : [];
}

/**
 * What a slash command printed, however the CLI has recorded it; null for any other row.
 * @param {Claude.Row} row
 * @returns {{command?: string, args?: string, text: string, failed: boolean} | null}
 */
export function commandOutput(row) {
  const tagged =
    row?.local_command_source ?? (row?.type === "user" ? textOf(row) : row?.type === "system" && row.content);
  const match = typeof tagged === "string" && /^\s*<local-command-std(out|err)>/.exec(tagged);
  if (!match) return null;
  const text = plain(tagged.replace(/<\/?local-command-std(out|err)>/g, ""));
  return { ...(row.local_command_run ?? row.commandRun), text, failed: match[1] === "err" };
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's colours, links and the like
const ESCAPE_CODES = /\x1b(?:\[[0-9;:?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

/** @param {string} output what a program wrote for a terminal */
export function plain(output) {
  return output.replace(ESCAPE_CODES, "").trim();
}

/** Markdown that shows text as it is. @param {string} text */
export function codeBlock(text) {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text\n${text}\n${fence}`;
}

const MODEL_ALIAS = /^(default|best|fable|opus|opusplan|sonnet|haiku)(\[1m\])?$/i;

/**
 * What "/model X" or "/effort X" has switched to, as the composer spells it, if this is the output of such a command.
 * @param {Claude.Row} row
 * @returns {{setting: "model" | "effort", value: string} | undefined}
 */
export function chosenSetting(row) {
  const { command, args = "", text = "" } = commandOutput(row) ?? {};
  if (command === "model" && text.startsWith("Set model to")) {
    return { setting: "model", value: args.trim().replace(MODEL_ALIAS, (alias) => alias.toLowerCase()) };
  }
  if (command !== "effort") return undefined;
  if (text.startsWith("Ultracode on")) return { setting: "effort", value: "ultracode" };
  const level = /^(?:Set effort level to|Effort level set to|Ultracode off\. Effort stays) (\w+)/.exec(text)?.[1];
  return level ? { setting: "effort", value: level === "auto" ? "default" : level } : undefined;
}

/**
 * An assistant message. Its id and time are the row's, so that the live one and the one from history are the same.
 * @param {{uuid?: string, timestamp?: string}} row
 * @param {string} sessionId
 * @param {string} content
 * @param {Partial<Upstream.Drawing>} [kit] how the browser draws it, when not as plain text
 * @returns {Upstream.Frame}
 */
export function sentence(row, sessionId, content, kit) {
  const timestamp = row.timestamp ?? new Date().toISOString();
  return {
    id: `${row.uuid}_0`,
    sessionId,
    timestamp,
    provider: "claude",
    kind: "text",
    role: "assistant",
    content,
    kit: /** @type {Upstream.Drawing} */ (kit),
  };
}
