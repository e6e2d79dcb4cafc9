import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readContext } from "./reading.js";

const table = new URL("../../../../transcript/testdata/context-readings.json", import.meta.url);

for (const { name, frame, want } of JSON.parse(readFileSync(table, "utf8"))) {
  test(name, () => {
    const reading = readContext(frame);
    // The table is JSON, and has no use for the counters behind a reading.
    assert.deepEqual(JSON.parse(JSON.stringify(reading && { ...reading, usage: undefined })), want);
  });
}
