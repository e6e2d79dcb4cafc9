// The CLI ends its commands when it exits in good order. When it is killed they live on, as it does
// when the server is killed. So it is given a mark that they inherit, by which the helper ends them.

import { randomUUID } from "node:crypto";
import { existsSync, readlinkSync } from "node:fs";
import { databaseId } from "../shared/database-id.js";
import { askHelper } from "../shared/helper.js";

const MARK = "CLOUDCLI_KIT_PROCESS";

export class ProcessTree {
  /** What to add to the CLI's environment. */
  env = { [MARK]: `${serverScope()}${process.pid}.${randomUUID()}` };

  /** "kill" ends the CLI, if it is alive, and the commands that it was running. @param {"watch" | "forget" | "kill"} method */
  ask(method) {
    return askHelper(method, { mark: `${MARK}=${this.env[MARK]}` }).catch(warn);
  }
}

/** @type {Promise<number[] | null | undefined> | undefined} */
let orphansKilled;

/**
 * Kills, once, the CLIs and commands that an earlier server on this database left behind: they would work
 * on unseen, and the next message would fork their transcript. Call it before any CLI is started.
 * Resolves to the pids of the other servers on this database that are running a CLI.
 */
export async function killOrphans() {
  orphansKilled ??= askHelper("killOrphans", { mark: `${MARK}=${serverScope()}` }).catch(warn);
  return (await orphansKilled) ?? [];
}

/** Only servers of one scope can tell whether the other is alive. A host also sees its containers' processes, under other pids. */
function serverScope() {
  const link = "/proc/self/ns/pid";
  return `${databaseId()}-${existsSync(link) ? readlinkSync(link).replace(/\D/g, "") : "0"}.`;
}

/** @param {Error} error @returns {undefined} */
function warn(error) {
  console.warn(`[kit] turns: ${error.message}`);
}
