// This user's processes, with their environment.

import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { promisify } from "node:util";

/** @typedef {{pid: number, parent: number, group: number, commandAndEnv: string}} Entry */

/** Slim Linux images have no ps, and macOS has no /proc. @returns {Promise<Entry[]>} */
export async function listProcesses() {
  return process.platform === "linux" ? fromProc() : fromPS();
}

/** What this process's pid is counted in. A host also sees its containers' processes, under other pids. */
export function pidNamespace() {
  const link = "/proc/self/ns/pid";
  return existsSync(link) ? readlinkSync(link).replace(/\D/g, "") : "0";
}

/** @returns {Entry[]} */
function fromProc() {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    const read = (/** @type {string} */ name) => readFileSync(`/proc/${pid}/${name}`, "latin1");
    try {
      const commandAndEnv = read("environ") + read("cmdline");
      // The name before these fields can hold spaces and brackets.
      const [, parent, group] = read("stat")
        .replace(/^.*\) /s, "")
        .split(" ");
      return { pid: Number(pid), parent: Number(parent), group: Number(group), commandAndEnv };
    } catch {
      return []; // It has ended, or is another user's.
    }
  });
}

/** @returns {Promise<Entry[]>} */
async function fromPS() {
  const columns = ["pid", "ppid", "pgid", "command"].flatMap((name) => ["-o", `${name}=`]);
  // "x": this user's processes; "e": with their environment.
  const { stdout } = await promisify(execFile)("ps", ["xeww", ...columns], { maxBuffer: 256 << 20, timeout: 10_000 });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, group, commandAndEnv]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    commandAndEnv,
  }));
}
