import assert from "node:assert/strict";
import test from "node:test";

import { fileSession } from "./server.js";

test("only a transcript whose first cwd disagrees costs a process", async () => {
  process.env.CLOUDCLI_KIT_BIN = "/nowhere";
  const file = (session) => fileSession(async () => session, "/projects/-srv-acme-wt-1/a.jsonl");
  assert.deepEqual(await file({ projectPath: "/srv/acme.wt-1" }), { projectPath: "/srv/acme.wt-1" });
  assert.equal(await file(null), null);
  await assert.rejects(file({ projectPath: "/Users/me/acme" }), { code: "ENOENT" });
});
