import assert from "node:assert/strict";
import { test } from "node:test";
import { onTick } from "./clock.js";

test("one timer drives every row, and stops with the last", (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const started = t.mock.method(globalThis, "setInterval");
  const stopped = t.mock.method(globalThis, "clearInterval");
  const ticks = [];
  const endA = onTick(() => ticks.push("a"));
  const endB = onTick(() => ticks.push("b"));
  t.mock.timers.tick(1000);
  endA();
  t.mock.timers.tick(1000);
  assert.equal(stopped.mock.callCount(), 0);
  endB();

  assert.deepEqual(ticks, ["a", "b", "b"]);
  assert.equal(started.mock.callCount(), 1);
  assert.equal(stopped.mock.callCount(), 1);
});
