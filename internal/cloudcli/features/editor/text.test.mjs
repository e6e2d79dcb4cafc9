import assert from "node:assert/strict";
import test from "node:test";

import { inWholeFile, withLineEndsOf, withPlainLineEnds } from "./text.js";

test("an edit leaves the line ends of the other lines as they were", () => {
  for (const [original, edited, want] of [
    ["a\r\nb\r\n", "a\nnew\nb\n", "a\r\nnew\r\nb\r\n"],
    ["a\n\r\nb\r\n\nc", "x\n\nb\n\nc!", "x\n\r\nb\r\n\nc!"],
    ["\uFEFFa\rb", "\uFEFFa\nb\n", "\uFEFFa\rb\r"],
    ["", "a\nb", "a\nb"],
  ]) {
    assert.equal(withLineEndsOf(edited, original), want);
    assert.equal(withLineEndsOf(withPlainLineEnds(original), original), original);
  }
});

test("a change is marked only where it has one place", () => {
  const placed = (old_string, new_string, content) => inWholeFile({ old_string, new_string }, content)?.old_string;
  assert.equal(placed("$& b\nc", "B\nC", "a\r\nB\r\nC\r\nd"), "a\n$& b\nc\nd");
  assert.equal(placed("was", "", ""), "was");
  assert.equal(placed("b", "B", "a B B"), undefined);
  assert.equal(placed("b", "", "a c"), undefined);
  assert.equal(placed("b", "B", "changed since"), undefined);
});
