// Asks the Go process that runs beside the server: internal/cloudcli/helper.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { kitCommand } from "./command.js";

/**
 * @typedef {object} Results by method
 * @property {string} transcript its path, or ""
 * @property {Record<string, {place: string, working: boolean}>} holders by the CLI's session id; not this server's own
 * @property {string} claim why the server may not start a process in the session, or ""
 * @property {null} release
 * @property {boolean} takeOver false if a turn is running there, and `interrupt` is not set
 * @property {string} terminalCommand
 * @property {null} watch
 * @property {null} forget
 * @property {null} kill
 * @property {number[] | null} killOrphans the pids of the other servers that run a CLI
 */

/** Longer than the helper waits for a process that will not die. */
const PATIENCE_MS = 15_000;

/** @type {((request: object) => Promise<unknown>) | undefined} */
let ask;

/**
 * Starts the helper if it is not running, and rejects if it cannot answer. One that hangs is ended.
 * @template {keyof Results} Method
 * @param {Method} method
 * @param {{mark: string} | {claudeHome: string, session?: string, interrupt?: boolean}} fields
 */
export async function askHelper(method, fields) {
  ask ??= start();
  return /** @type {Promise<Results[Method]>} */ (ask({ method, ...fields }));
}

function start() {
  /** @type {Map<number, {resolve: (result: unknown) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  let lastId = 0;
  const helper = spawn(kitCommand("cloudcli-patch"), ["helper"], { stdio: ["pipe", "pipe", "inherit"] });
  // Whatever goes wrong, "close" follows.
  for (const source of [helper, helper.stdin]) source.on("error", () => {});
  createInterface(helper.stdout).on("line", (line) => {
    const { id, result, error } = JSON.parse(line);
    if (error) waiting.get(id)?.reject(new Error(error));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  helper.on("close", () => {
    ask = undefined;
    for (const { reject } of waiting.values()) reject(new Error("the kit's helper, cloudcli-patch, is not running"));
  });
  return (/** @type {object} */ request) => {
    const deadline = setTimeout(() => helper.kill("SIGKILL"), PATIENCE_MS);
    return new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      helper.stdin.write(`${JSON.stringify({ id: lastId, ...request })}\n`);
    }).finally(() => clearTimeout(deadline));
  };
}
