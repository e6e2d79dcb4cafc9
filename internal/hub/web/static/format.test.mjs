import assert from "node:assert/strict";
import { test } from "node:test";
import { ago, markOf, percent, plainOutput, span } from "./format.js";

test("a percentage is never a false zero or a false hundred", () => {
  assert.deepEqual([null, 0, 0.001, 0.23, 0.999, 1].map(percent), ["–", "0%", "<1%", "23%", "99%", "100%"]);
});

test("times use their largest units", () => {
  assert.deepEqual(
    [-1, 59, 61, 1500].map((minutes) => span(minutes * 60_000)),
    ["0m", "59m", "1h 1m", "1d 1h"],
  );
  assert.equal(ago("2027-01-02T10:00:00Z", Date.parse("2027-01-02T12:30:00Z")), "2h ago");
});

test("a question in prose needs the user until it has been read", () => {
  assert.equal(markOf({ state: "idle", question: true, unread: true }).kind, "needs-you");
  assert.equal(markOf({ state: "idle", question: true }), null);
  assert.equal(markOf({ state: "running", outcome: "failed" }).kind, "running");
});

test("output made for a terminal reads as text", () => {
  const output = "\x1b[1;31mFAIL\x1b[0m \x1b]8;;file:///a\x07a.go\x1b]8;;\x1b\\\r\n10%\r100%";
  assert.equal(plainOutput(output), "FAIL a.go\n10%\n100%");
});
