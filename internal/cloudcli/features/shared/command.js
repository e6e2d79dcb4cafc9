// Runs one of the kit's commands, so that logic written in Go is not written again here.

import { execFile } from "node:child_process";
import path from "node:path";

/**
 * Where a command of the kit is.
 * @param {string} name
 */
export function kitCommand(name) {
  return path.join(process.env.CLOUDCLI_KIT_BIN ?? "", name);
}

/**
 * Resolves to the command's output, and rejects if it fails or outlasts the timeout.
 * @param {string} name
 * @param {string[]} args
 * @param {{input?: string, timeout?: number}} [options]
 * @returns {Promise<string>}
 */
export function runKitCommand(name, args, { input = "", timeout = 30_000 } = {}) {
  // Unlike other children, it gets the kit's secrets: see environment/server.js.
  const env = Object.fromEntries(Object.getOwnPropertyNames(process.env).map((key) => [key, process.env[key]]));
  // And the whole list of Claude Code's folders, whose usage it adds up.
  env.CLAUDE_CONFIG_DIR = env.CLOUDCLI_KIT_CLAUDE_DIRS ?? env.CLAUDE_CONFIG_DIR;
  return new Promise((resolve, reject) => {
    const child = execFile(kitCommand(name), args, { env, timeout, maxBuffer: 64 << 20 }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    // A command may exit without reading; its exit code tells the rest.
    child.stdin?.on("error", () => {}).end(input);
  });
}
