// Where the CLI keeps a session's transcript.

import { readdir } from "node:fs/promises";
import path from "node:path";

/**
 * Every path that it could have. The CLI moves it to another project's folder on entering or leaving a worktree.
 * @param {string} claudeHome
 * @param {string} cliSessionId
 */
export async function possibleTranscripts(claudeHome, cliSessionId) {
  const projects = path.join(claudeHome, "projects");
  const folders = (await readdir(projects).catch(unlessAbsent)) ?? [];
  return folders.map((folder) => path.join(projects, folder, `${cliSessionId}.jsonl`));
}

/** @param {NodeJS.ErrnoException} error @returns {undefined} */
export function unlessAbsent(error) {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}
