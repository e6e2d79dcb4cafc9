import assert from "node:assert/strict";
import test from "node:test";

import { indexAfterKey } from "./picker.js";

test("where each key leads", () => {
  const checkouts = ["main", ".signing", ".wt-2", "Storage"].map((name) => ({ name }));
  for (const [key, from, to] of [
    ["ArrowDown", 0, 1],
    ["ArrowDown", 3, 3],
    ["ArrowUp", 0, 0],
    ["Home", 2, 0],
    ["End", 0, 3],
    ["s", 1, 3],
    ["S", 3, 1],
    ["Shift", 0, -1],
    ["Tab", 0, -1],
  ]) {
    assert.equal(indexAfterKey(key, from, checkouts), to, key);
  }
});
