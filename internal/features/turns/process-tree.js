// The CLI starts each shell in a process group of its own, and ends them when
// it exits in good order. When it is killed they live on, so they are found by
// a mark in the environment that they inherit.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";

const MARK = "CLOUDCLI_KIT_PROCESS";
/** The CLI's own shells load a file from this folder; a daemon that one of them started does not. */
const CLI_SHELL = "/shell-snapshots/";

/** @typedef {{pid: number, parent: number, group: number, commandAndEnv: string}} Entry */

export class ProcessTree {
  /** What to add to the CLI's environment. */
  env = { [MARK]: randomUUID() };

  /** Kills the CLI, if it is alive, and the commands that it was running. */
  async kill() {
    try {
      const table = await listProcesses();
      const roots = table.filter(
        ({ pid, parent, group, commandAndEnv }) =>
          commandAndEnv.includes(`${MARK}=${this.env[MARK]}`) &&
          (parent === process.pid || (pid === group && commandAndEnv.includes(CLI_SHELL))),
      );
      for (const entry of roots.flatMap((root) => withDescendants(table, root))) killWithGroup(entry);
    } catch (error) {
      console.warn(`[kit] cannot list processes with ps: ${/** @type {any} */ (error).code}`);
    }
  }
}

/** @returns {Promise<Entry[]>} */
async function listProcesses() {
  const columns = ["pid", "ppid", "pgid", "command"].flatMap((name) => ["-o", `${name}=`]);
  // "x": this user's processes; "e": with their environment.
  const { stdout } = await promisify(execFile)("ps", ["xeww", ...columns], { maxBuffer: 256 << 20 });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, group, commandAndEnv]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    commandAndEnv,
  }));
}

/** @param {Entry[]} table @param {Entry} entry @returns {Entry[]} */
function withDescendants(table, entry) {
  const children = table.filter(({ parent }) => parent === entry.pid);
  return [entry, ...children.flatMap((child) => withDescendants(table, child))];
}

/** @param {Entry} entry */
function killWithGroup({ pid, group }) {
  try {
    process.kill(pid === group ? -group : pid, "SIGKILL");
  } catch {
    // It went with its group, or by itself.
  }
}
