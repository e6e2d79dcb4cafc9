import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isTyped } from "./typed.js";

const table = new URL("../../../claude/typed/testdata/rows.json", import.meta.url);

for (const { name, row, typed } of JSON.parse(readFileSync(table, "utf8"))) {
  test(name, () => assert.equal(isTyped(row), typed !== null));
}
