// The CLI starts each shell in a process group of its own, and ends them when
// it exits in good order. When it is killed they live on, so they are found by
// a mark in the environment that they inherit.

import { randomUUID } from "node:crypto";
import { listProcesses } from "./process-table.js";

const MARK = "CLOUDCLI_KIT_PROCESS";
/** The CLI's own shells load a file from this folder; a daemon that one of them started does not. */
const CLI_SHELL = "/shell-snapshots/";

/** @import {Entry} from "./process-table.js" */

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
      console.warn(`[kit] cannot list processes: ${/** @type {any} */ (error).code}`);
    }
  }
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
