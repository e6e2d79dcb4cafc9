// A session's name in its transcript: the last custom-title row, which Claude Code repeats near the end.

import { constants, open } from "node:fs/promises";

/** Claude Code's own list of sessions reads as much. */
const TAIL_BYTES = 64 << 10;

/** The name, or "" if the session has none. @param {string} transcript */
export async function titleIn(transcript) {
  const file = await open(transcript);
  const lines = (await tail(file, TAIL_BYTES).finally(() => file.close())).split("\n");
  for (const line of lines.filter((line) => line.includes('"custom-title"')).reverse()) {
    try {
      const { type, customTitle } = JSON.parse(line);
      if (type === "custom-title") return String(customTitle ?? "").trim();
    } catch {
      // The first line and the last can be halves.
    }
  }
  return "";
}

/**
 * Adds the rows that /rename does. The file keeps its time, by which lists are sorted and `claude --continue` chooses.
 * @param {string} transcript @param {string} sessionId the CLI's @param {string} customTitle
 */
export async function writeTitle(transcript, sessionId, customTitle) {
  const file = await open(transcript, constants.O_RDWR | constants.O_APPEND);
  try {
    const { atime, mtime } = await file.stat();
    const start = ["", "\n"].includes(await tail(file, 1)) ? "" : "\n";
    const rows = [
      { type: "custom-title", customTitle, sessionId },
      { type: "agent-name", agentName: customTitle, sessionId }, // shown above a terminal's prompt
    ];
    await file.write(start + rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    await file.utimes(atime, mtime);
  } finally {
    await file.close();
  }
}

/** @param {import("node:fs/promises").FileHandle} file @param {number} bytes */
async function tail(file, bytes) {
  const position = Math.max(0, (await file.stat()).size - bytes);
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(bytes), position });
  return buffer.toString("utf8", 0, bytesRead);
}
