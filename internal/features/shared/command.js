// Runs one of the kit's commands, so that logic written in Go is not written again here.

import { execFile } from "node:child_process";
import path from "node:path";

/**
 * Resolves to the command's output, and rejects if it fails or outlasts the timeout.
 * @param {string} name
 * @param {string[]} args
 * @param {{input?: string, timeout?: number}} [options]
 * @returns {Promise<string>}
 */
export function runKitCommand(name, args, { input = "", timeout = 30_000 } = {}) {
  const program = path.join(process.env.CLOUDCLI_KIT_BIN ?? "", name);
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { timeout, maxBuffer: 64 << 20 }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    // A command may exit without reading; its exit code tells the rest.
    child.stdin?.on("error", () => {}).end(input);
  });
}
