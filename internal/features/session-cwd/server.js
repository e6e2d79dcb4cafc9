// Upstream takes a transcript's first cwd, which may have been carried in from another machine.

import path from "node:path";

import { runKitCommand } from "../shared/command.js";

/**
 * @param {import("../shared/hooks.js").Next} next
 * @param {string} transcript
 * @param {unknown[]} rest
 */
export async function fileSession(next, transcript, ...rest) {
  const session = await next(transcript, ...rest);
  // Spares nearly every transcript a process. The whole rule, long names included, is the command's.
  if (!session || session.projectPath.replace(/[^a-zA-Z0-9]/g, "-") === path.basename(path.dirname(transcript))) {
    return session;
  }
  const answer = JSON.parse(await runKitCommand("cloudcli-worktrees", ["--transcripts", "--json", "--", transcript]));
  return { ...session, projectPath: answer.transcripts[0].directory || session.projectPath };
}
