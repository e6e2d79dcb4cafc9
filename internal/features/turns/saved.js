import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";

/**
 * Whether the CLI has written a message of this session to disk, which it does a moment after taking one.
 * @param {string} cliSessionId
 */
export async function isSaved(cliSessionId) {
  const projects = path.join(process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), ".claude"), "projects");
  try {
    for (const project of await readdir(projects).catch(unlessAbsent)) {
      const transcript = await readFile(path.join(projects, project, `${cliSessionId}.jsonl`)).catch(unlessAbsent);
      if (transcript.includes('"parentUuid"')) return true;
    }
    return false;
  } catch {
    return true; // What cannot be read is not known to be missing.
  }
}

/** @param {NodeJS.ErrnoException} error */
function unlessAbsent(error) {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  return "";
}
