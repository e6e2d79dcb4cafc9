// Finds what the CLI has saved of a session. This only ever reads.

import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { possibleTranscripts, unlessAbsent } from "../shared/transcripts.js";

/**
 * The lines of a session's transcript that a resumed CLI would load, or null if they cannot be known.
 * @param {string} cliSessionId
 */
export async function savedRows(cliSessionId) {
  const claudeHome = process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), ".claude");
  try {
    for (const file of await possibleTranscripts(claudeHome, cliSessionId)) {
      const text = await readFile(file, "utf8").catch(unlessAbsent);
      if (!text) continue;
      // What follows the last newline is half written, and bookkeeping rows have no parent.
      const lines = text.split("\n").slice(0, -1);
      return lines.filter((line) => line.includes('"parentUuid"'));
    }
    return [];
  } catch {
    return null;
  }
}
