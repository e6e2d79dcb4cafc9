import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { menuSource } from "./source.js";

test("callers wait for the cache but never for a refresh, and a failed refresh loses nothing", async () => {
  const refreshes = [];
  const warnings = [];
  let clock = 0;
  const source = menuSource(
    async (cached) => (cached ? { name: "cached" } : new Promise((...settle) => refreshes.push(settle))),
    (warning) => warnings.push(warning),
    () => clock,
  );

  const menus = await Promise.all([source.ready(), source.ready()]);
  assert.deepEqual(menus, [{ name: "cached" }, { name: "cached" }]);
  assert.equal(refreshes.length, 1);

  refreshes[0][0]({ name: "fresh" });
  await settled();
  for (const attempt of [1, 2]) {
    clock += 6 * 60_000;
    await source.ready();
    refreshes[attempt][1](new Error("down"));
    await settled();
  }
  assert.equal(source.current().name, "fresh");
  assert.deepEqual(warnings, ["Error: down"]);
});
