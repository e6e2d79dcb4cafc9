import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isTyped, readRow } from "./typed.js";

const table = new URL("../../../claude/typed/testdata/rows.json", import.meta.url);
const EMPTY = { kind: "", text: "", detail: "", failed: false };

for (const { name, row, typed = false, ...read } of JSON.parse(readFileSync(table, "utf8"))) {
  test(name, () => {
    assert.deepEqual({ ...EMPTY, ...readRow(row) }, { ...EMPTY, ...read });
    assert.equal(isTyped(row), typed);
  });
}
