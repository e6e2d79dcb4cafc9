// Upstream takes a transcript's first cwd, which may have been carried in from another machine.

import { existsSync } from "node:fs";
import path from "node:path";

import { runKitCommand } from "../shared/command.js";

/**
 * @typedef {import("../shared/hooks.js").Next} Next
 * @typedef {{provider: string, project_path: string, jsonl_path: string}} Session
 */

/** @type {{getProjectPath(path: string): {isArchived: number} | null}} */
let projectsDb;
let hasScanned = false;

/** @param {typeof projectsDb} store */
export function connect(store) {
  projectsDb = store;
}

/**
 * @param {Next} next
 * @param {string} transcript
 * @param {unknown[]} rest
 */
export async function fileSession(next, transcript, ...rest) {
  const session = await next(transcript, ...rest);
  if (!session || plainlyAgrees(session.projectPath, transcript)) return session;
  const [directory] = await directoriesOf([transcript]);
  return { ...session, projectPath: directory || session.projectPath };
}

/**
 * Upstream scans only new transcripts, so its first scan is also given those that it once filed wrongly.
 * @param {Next} next
 * @param {Date} [since] absent when the scan covers every transcript
 */
export async function scan(next, since) {
  const isFirst = !hasScanned;
  hasScanned = true;
  if (isFirst && since) {
    for (const { jsonl_path } of await misfiled(next.scope.sessionsDb.getAllSessions())) {
      await next.scope.self.synchronizeFile(jsonl_path);
    }
  }
  return next(since);
}

/**
 * Leaves out a move from or to an archived project, which would bring back what the user put away.
 * @param {Session[]} sessions
 */
async function misfiled(sessions) {
  const isArchived = (/** @type {string} */ folder) => projectsDb.getProjectPath(folder)?.isArchived;
  const suspects = sessions.filter(
    ({ provider, project_path, jsonl_path }) =>
      provider === "claude" &&
      jsonl_path &&
      !plainlyAgrees(project_path, jsonl_path) &&
      !isArchived(project_path) &&
      existsSync(jsonl_path),
  );
  if (suspects.length === 0) return [];
  const directories = await directoriesOf(suspects.map((session) => session.jsonl_path));
  return suspects.filter(
    ({ project_path }, i) => directories[i] && directories[i] !== project_path && !isArchived(directories[i]),
  );
}

/**
 * Spares nearly every transcript a process. The whole rule, long names included, is the command's.
 * @param {string} folder
 * @param {string} transcript
 */
function plainlyAgrees(folder, transcript) {
  return folder.replace(/[^a-zA-Z0-9]/g, "-") === path.basename(path.dirname(transcript));
}

/**
 * @param {string[]} transcripts
 * @returns {Promise<string[]>}
 */
async function directoriesOf(transcripts) {
  const answer = await runKitCommand("cloudcli-worktrees", ["--transcripts", "--json", "--", ...transcripts]);
  return JSON.parse(answer).transcripts.map((/** @type {{directory: string}} */ entry) => entry.directory);
}
