import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { start } from "./server.js";

// Installs a cloudcli-cost, and catches the timer that each finished run sets for the next.
function setUp(t, script) {
  const bin = mkdtempSync(path.join(tmpdir(), "cost "));
  t.after(() => rmSync(bin, { recursive: true }));
  process.env.CLOUDCLI_KIT_BIN = bin;
  if (script) writeFileSync(path.join(bin, "cloudcli-cost"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const real = setTimeout;
  let finished;
  t.mock.method(globalThis, "setTimeout", (run, wait) => {
    if (run.name !== "refresh") return real(run, wait);
    finished({ run, wait });
    return { unref() {} };
  });
  const runOnce = (run) =>
    new Promise((resolve) => {
      finished = resolve;
      run();
    });
  return { bin, runOnce, warnings: t.mock.method(console, "warn", () => {}).mock };
}

test("it runs at start and five minutes on, through failures, which it logs once", async (t) => {
  const { bin, runOnce, warnings } = setUp(t, `echo run >>"$0.log"; echo proxy down >&2; exit 1`);
  const next = await runOnce(start);
  assert.ok(next.wait > 4 * 60_000 && next.wait <= 5 * 60_000, `waits ${next.wait} ms`);
  await runOnce(next.run);
  assert.equal(readFileSync(path.join(bin, "cloudcli-cost.log"), "utf8"), "run\nrun\n");
  assert.equal(warnings.callCount(), 1);
  assert.match(warnings.calls[0].arguments[0], /proxy down/);
});

test("it says nothing when the command is not installed", async (t) => {
  const { runOnce, warnings } = setUp(t);
  await runOnce(start);
  assert.equal(warnings.callCount(), 0);
});
