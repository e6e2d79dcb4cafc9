import assert from "node:assert/strict";
import test from "node:test";

import { rewriteUpserts } from "./broadcast.js";

test("upserts keep their order, survive a fault, and hold up no other frame", async (t) => {
  t.mock.method(console, "error", () => {});
  const sent = [];
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const record = (frame, done) => {
    sent.push(JSON.parse(frame).name);
    done?.();
  };
  const socket = rewriteUpserts({ send: record }, async ({ name }) => {
    if (name === "slow") await held;
    if (name === "faulty") throw new Error("no database");
    return { name: name.toUpperCase() };
  });
  const send = (kind, name) => new Promise((done) => socket.send(JSON.stringify({ kind, name }), done));

  const upserts = ["slow", "faulty", "quick"].map((name) => send("session_upserted", name));
  await send("text", "chat");
  release();
  await Promise.all(upserts);
  assert.deepEqual(sent, ["chat", "SLOW", "faulty", "QUICK"]);
});
