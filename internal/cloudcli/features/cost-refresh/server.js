// Keeps the cost report fresh while CloudCLI runs, so that no timer has to be installed.

import { runKitCommand } from "../shared/command.js";

const refreshEvery = 5 * 60_000;

export function start() {
  let lastFailure = "";

  async function refresh() {
    const started = performance.now();
    const failure = await runKitCommand("cloudcli-cost", [], { timeout: refreshEvery }).then(
      () => "",
      // After "install --no-cost" there is no such command.
      (error) => (error.code === "ENOENT" ? "" : error.message.trim()),
    );
    if (failure && failure !== lastFailure) console.warn(`[kit] the cost report was not refreshed: ${failure}`);
    lastFailure = failure;
    setTimeout(refresh, Math.max(0, refreshEvery - (performance.now() - started))).unref();
  }

  refresh();
}
