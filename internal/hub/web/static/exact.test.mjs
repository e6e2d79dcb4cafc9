import assert from "node:assert/strict";
import { test } from "node:test";
import { exactPieces } from "./exact.js";

const drawn = (text) =>
  exactPieces(text)
    .map(({ kind, text }) => (kind === "plain" ? text : `<${text}>`))
    .join("");

test("a character with no glyph is named", () => {
  assert.equal(
    drawn("a\u202eb\u200b\u00a0c\r\n\x1b\u3164\u{e0041}"),
    "a<U+202E>b<U+200B><U+00A0>c<CR><\n><U+001B><U+3164><U+E0041>",
  );
  assert.equal(drawn("a\u200db\ufe0f 🙂\ufe0f\ufe0f"), "a<U+200D>b<U+FE0F> 🙂\ufe0f<U+FE0F>");
});

test("ordinary text and emoji are left alone", () => {
  const text = "é\t日本語 ⚠\ufe0f 👩🏽\u200d💻 ❤\ufe0f\u200d🔥 <b>";
  assert.deepEqual(exactPieces(text), [{ kind: "plain", text }]);
});

test("right-to-left words are apart, so they keep their order", () => {
  assert.equal(drawn("mv אב\u061c גד"), "mv <אב><U+061C> <גד>");
});
