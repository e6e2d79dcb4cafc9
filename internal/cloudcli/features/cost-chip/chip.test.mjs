import assert from "node:assert/strict";
import { test } from "node:test";
import { loadChip } from "./chip.js";

const chip = { text: "today $1.00 · cycle 2.0%", details: ["more"], expires: "2026-10-16T00:00:00Z" };
const report = JSON.stringify({ generatedAt: "2026-10-15T23:58:00Z", chip });

const serving =
  (files, date = "") =>
  async (name) =>
    new Response(files[name] ?? "", { status: name in files ? 200 : 404, headers: { Date: date } });

test("a report holds until it expires by the server's clock", async () => {
  assert.deepEqual(await loadChip(serving({ "cost.json": report }, "Thu, 15 Oct 2026 23:59:59 GMT")), chip);
  const stale = await loadChip(serving({ "cost.json": report }, "Fri, 16 Oct 2026 00:00:00 GMT"));
  assert.equal(stale.text, "today —");
  assert.match(stale.details[0], /out of date/);
});

test("a missing or damaged report is a dash with the reason", async () => {
  assert.match((await loadChip(serving({ "manifest.json": "{}" }))).details[0], /no report yet/);
  assert.equal((await loadChip(serving({ "cost.json": "{" }))).text, "today —");
  assert.match((await loadChip(async () => new Response("", { status: 401 }))).details[0], /401/);
});

test("there is no chip without the Cost tab", async () => {
  assert.equal(await loadChip(serving({})), null);
});
