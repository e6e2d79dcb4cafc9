import assert from "node:assert/strict";
import { test } from "node:test";
import { Unconfirmed } from "./unconfirmed.js";

const messages = (...texts) => texts.map((text) => ({ id: `id of ${text}`, text }));

function compare(rows) {
  const unconfirmed = new Unconfirmed();
  unconfirmed.taken(messages("joined", "saved"));
  unconfirmed.taken(messages("/usage"));
  unconfirmed.taken(messages("/tmp/x is unsaved"));
  unconfirmed.taken(messages("blocked"));
  unconfirmed.forget(["id of blocked"]);
  unconfirmed.inDoubt(messages("/compact", "/tmp/y waits too", "blocked late", "joined late", "saved late", "queued"));
  return Object.values(unconfirmed.compare(rows)).map((group) => group.map(({ text }) => text).join());
}

test("each message is found, never taken or lost, as the transcript says", () => {
  const rows = ['{"uuid":"id of saved"}', '{"uuid":"id of saved late","content":"joined late\\nsaved late"}'];
  assert.deepEqual(compare(rows), [
    "joined late,saved late",
    "/compact,/tmp/y waits too,blocked late,queued",
    "/tmp/x is unsaved",
  ]);
});

test("a transcript that cannot be read returns only what was in doubt", () => {
  assert.deepEqual(compare(null), ["", "/compact,/tmp/y waits too,blocked late,joined late,saved late,queued", ""]);
});
