import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { askHelper } from "./helper.js";

test("a helper that is missing or hangs fails its request, and the next request starts another", async (t) => {
  const bin = mkdtempSync(path.join(tmpdir(), "helper-"));
  t.after(() => rmSync(bin, { recursive: true }));
  process.env.CLOUDCLI_KIT_BIN = bin;
  const install = (script) => writeFileSync(path.join(bin, "cloudcli-patch"), `#!/bin/sh\n${script}`, { mode: 0o755 });
  const ask = () => askHelper("transcript", {});
  await assert.rejects(ask(), /is not running/);

  install("exec sleep 600");
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const unanswered = ask();
  t.mock.timers.runAll();
  await assert.rejects(unanswered, /is not running/);

  install(`read request; echo '{"id":1,"result":"found"}'`);
  assert.equal(await ask(), "found");
});
