// Finds what the CLI has saved of a session. This only ever reads.

import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";

/**
 * The lines of a session's transcript that a resumed CLI would load, or null if they cannot be known.
 * @param {string} cliSessionId
 */
export async function savedRows(cliSessionId) {
  const projects = path.join(process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), ".claude"), "projects");
  try {
    for (const project of await readdir(projects).catch(unlessAbsent)) {
      const text = await readFile(path.join(projects, project, `${cliSessionId}.jsonl`), "utf8").catch(unlessAbsent);
      // What follows the last newline is half written, and bookkeeping rows have no parent.
      const lines = text.split("\n").slice(0, -1);
      if (text) return lines.filter((line) => line.includes('"parentUuid"'));
    }
    return [];
  } catch {
    return null;
  }
}

/** @param {NodeJS.ErrnoException} error */
function unlessAbsent(error) {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  return "";
}
