import assert from "node:assert/strict";
import test from "node:test";

import { editorState, readAttempt, watchRead } from "./editor.js";

const reply = (status, body) => Promise.resolve(Response.json(body, { status }));
const state = { isBinary: false, handleSave: () => "saved" };

async function open(path, answer) {
  const file = { path };
  readAttempt(0, file);
  await watchRead(answer, file).catch(() => {});
  return editorState(state, file);
}

test("only a file that was read, and is in the project, can be saved", async () => {
  assert.equal(await open("/good", reply(200, { content: "" })), state);
  for (const [path, answer, isNotice] of [
    ["/outside", () => reply(200, { content: "", readOnly: true }), false],
    ["/absent", () => reply(404, { error: "no" }), true],
    ["/offline", () => Promise.reject(new Error("offline")), true],
    ["/proxy", () => Promise.resolve(new Response("<html>", { status: 502 })), true],
  ]) {
    const { isBinary, handleSave } = await open(path, answer());
    assert.deepEqual([isBinary, handleSave()], [isNotice, undefined], path);
  }
});

test("a late answer never reaches the buffer of another file", async () => {
  const file = { path: "/slow" };
  readAttempt(0, file);
  let reached = false;
  watchRead(reply(404, { error: "no" }), file).then(() => {
    reached = true;
  });
  readAttempt(0, { path: "/next" });
  do await new Promise(setImmediate);
  while (editorState(state, file) === state);
  assert.equal(reached, false);
});
