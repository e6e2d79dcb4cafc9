import assert from "node:assert/strict";
import { test } from "node:test";
import { inPieces } from "./pieces.js";

test("a piece that has been drawn never changes, unless the finished part shrinks", () => {
  const ref = { current: [] };
  const React = { useRef: () => ref, createElement: (draw, props) => draw(props), cloneElement: (...args) => args[2] };
  const draw = (text) => inPieces({ props: { children: text } }, true, React);
  assert.deepEqual(draw("a\n\n"), ["a\n\n"]);
  assert.deepEqual(draw("a\n\n"), ["a\n\n"]);
  assert.deepEqual(draw("a\n\nb\n\n"), ["a\n\n", "b\n\n"]);
  assert.deepEqual(draw("a\n\n"), ["a\n\n"]);
  assert.deepEqual(draw("a\n\nb\n\n- c\n\nd\n\n"), ["a\n\n", "b\n\n- c\n\nd\n\n"]);
  assert.equal(inPieces("whole", false, React), "whole");
});
