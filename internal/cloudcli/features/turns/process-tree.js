// The CLI starts each shell in a process group of its own, and ends them when
// it exits in good order. When it is killed they live on, as it does when the
// server is killed. So they are found by marks in the environment that they inherit.

import { randomUUID } from "node:crypto";
import { databaseId } from "./database-id.js";
import { listProcesses, pidNamespace } from "./process-table.js";

const MARK = "CLOUDCLI_KIT_PROCESS";
const SERVER_MARK = "CLOUDCLI_KIT_SERVER";
/** The CLI's own shells load a file from this folder; a daemon that one of them started does not. */
const CLI_SHELL = "/shell-snapshots/";
const CLI_FLAG = "--permission-prompt-tool";

/** @import {Entry} from "./process-table.js" */

export class ProcessTree {
  /** What to add to the CLI's environment. */
  env = { [MARK]: randomUUID(), [SERVER_MARK]: `${serverScope()}-${process.pid}` };

  /** Kills the CLI, if it is alive, and the commands that it was running. */
  async kill() {
    const table = await listOrWarn();
    const marked = table.filter(({ commandAndEnv }) => commandAndEnv.includes(`${MARK}=${this.env[MARK]}`));
    for (const root of marked.filter((entry) => entry.parent === process.pid || isShell(entry))) killTree(table, root);
  }
}

/**
 * Kills the CLIs and commands that an earlier server on this database left behind: they would work
 * on unseen, and the next message would fork their transcript. Call it before any CLI is started.
 * @returns {Promise<Set<number>>} the pids of other servers on this database that are running a CLI
 */
export async function killOrphans() {
  const table = await listOrWarn();
  const mark = new RegExp(`${SERVER_MARK}=${serverScope()}-(\\d+)`);
  const marked = table.flatMap((entry) => {
    const server = mark.exec(entry.commandAndEnv)?.[1];
    return server ? { ...entry, server: Number(server) } : [];
  });
  // In a container, each server in turn can have the same pid.
  const attended = marked.filter(({ parent, server }) => parent === server && server !== process.pid);
  const liveServers = new Set(attended.map(({ server }) => server));
  for (const entry of marked) {
    const isOrphan = !liveServers.has(entry.server) && !marked.some(({ pid }) => pid === entry.parent);
    if (isOrphan && (isShell(entry) || entry.commandAndEnv.includes(CLI_FLAG))) killTree(table, entry);
  }
  return liveServers;
}

/** Only servers of one scope can tell whether the other is alive, and so clear up after it. */
function serverScope() {
  return `${databaseId()}-${pidNamespace()}`;
}

/** @returns {Promise<Entry[]>} */
function listOrWarn() {
  return listProcesses().catch((error) => {
    console.warn(`[kit] cannot list processes: ${error.code}`);
    return [];
  });
}

/** @param {Entry} entry */
function isShell({ pid, group, commandAndEnv }) {
  return pid === group && commandAndEnv.includes(CLI_SHELL);
}

/**
 * Spares this server and the shell that runs it, as an agent can have restarted it from a chat.
 * @param {Entry[]} table @param {Entry} entry
 */
function killTree(table, { pid, group }) {
  const ownGroup = table.find((other) => other.pid === process.pid)?.group;
  if (pid === process.pid || pid === ownGroup) return;
  try {
    process.kill(pid === group ? -group : pid, "SIGKILL");
  } catch {
    // It went with its group, or by itself.
  }
  for (const child of table.filter(({ parent }) => parent === pid)) killTree(table, child);
}
