import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { ProcessTree } from "./process-tree.js";

test("a marked child goes with what it started and others stay, on Linux even without ps", async (t) => {
  const tree = new ProcessTree();
  const { PATH } = process.env;
  const start = (env) => spawn("/bin/sh", ["-c", "sleep 600 & echo; wait"], { env: { PATH, ...env }, detached: true });
  const [marked, other] = [start(tree.env), start(new ProcessTree().env)];
  t.after(() => process.kill(-other.pid));
  await once(marked.stdout, "data");

  if (process.platform === "linux") process.env.PATH = "/nonexistent";
  // The sleep holds the pipe too, so "close" comes only once both have gone.
  const [[, signal]] = await Promise.all([once(marked, "close"), tree.kill()]);
  assert.equal(signal, "SIGKILL");
  assert.equal(other.signalCode, null);
});
