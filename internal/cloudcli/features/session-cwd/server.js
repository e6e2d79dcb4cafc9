// Upstream takes a transcript's first cwd, which may have been carried in from another machine.

import { existsSync } from "node:fs";
import path from "node:path";

import { runKitCommand } from "../shared/command.js";
import { askHelper } from "../shared/helper.js";

/**
 * @import {Next} from "../shared/hooks.js"
 * @typedef {{claudeHome: string, synchronizeFile(transcript: string): Promise<string | null>}} Indexer
 */

/** @type {Upstream.ProjectsDb} */
let projectsDb;
/** @type {Indexer | undefined} known from the first scan */
let indexer;

/** @param {typeof projectsDb} store */
export function connect(store) {
  projectsDb = store;
}

/**
 * @param {Next<Promise<{projectPath: string} | null>>} next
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
 * @param {Next<unknown, Upstream.Scope & {self: Indexer}>} next
 * @param {Date} [since] absent when the scan covers every transcript
 */
export async function scan(next, since) {
  const isFirst = !indexer;
  indexer = next.scope.self;
  if (isFirst && since) {
    for (const { jsonl_path } of await misfiled(next.scope.sessionsDb.getAllSessions())) {
      await next.scope.self.synchronizeFile(jsonl_path);
    }
  }
  return next(since);
}

/**
 * Upstream's watcher takes seconds to see a transcript that is new or has moved, and the history is empty until then.
 * @param {Next} next
 * @param {string} sessionId
 * @param {unknown[]} rest
 */
export async function readHistory(next, sessionId, ...rest) {
  await findTranscript(false, next.scope.sessionsDb.getSessionById(sessionId));
  return next(sessionId, ...rest);
}

/**
 * Indexes a session's transcript if it is not where upstream has it.
 * @param {false} _found
 * @param {Upstream.Session | null} session
 */
export async function findTranscript(_found, session) {
  if (!indexer || session?.provider !== "claude" || !session.provider_session_id) return false;
  if (session.jsonl_path && existsSync(session.jsonl_path)) return false;
  const transcript = await askHelper("transcript", {
    claudeHome: indexer.claudeHome,
    session: session.provider_session_id,
  });
  return Boolean(transcript && (await indexer.synchronizeFile(transcript)));
}

/**
 * Leaves out a move from or to an archived project, which would bring back what the user put away.
 * @param {Upstream.Session[]} sessions
 */
async function misfiled(sessions) {
  const isArchived = (/** @type {string} */ folder) => projectsDb.getProjectPath(folder)?.isArchived;
  const indexed = /** @type {(Upstream.Session & {jsonl_path: string})[]} */ (
    sessions.filter(({ jsonl_path }) => jsonl_path)
  );
  const suspects = indexed.filter(
    ({ provider, project_path, jsonl_path }) =>
      provider === "claude" &&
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
