import assert from "node:assert/strict";
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { KeptMessages, RECEIPTS_KEPT } from "./kept.js";

function setUp(t) {
  const root = mkdtempSync(path.join(tmpdir(), "kept-"));
  t.after(() => rmSync(root, { recursive: true }));
  const folder = path.join(root, "unsent");
  return { folder, kept: new KeptMessages(() => folder) };
}

const message = (id, sessionId = "a") => ({ id, sessionId, text: `text of ${id}`, attachments: [] });
const ids = (messages) => messages.map(({ id }) => id).join();

test("another server finds each message in order, sent or returned, until it is released", (t) => {
  const { folder, kept } = setUp(t);
  for (const id of ["z", "y", "x", "w"]) kept.keep(message(id));
  kept.keep(message("v", "deleted"));
  for (const id of ["y", "x"]) kept.markReturned({ ...message(id), reason: "why" });

  const next = new KeptMessages(() => folder);
  assert.deepEqual([ids(next.unsettled()), ids(next.returned("a")), ids(next.returned("b"))], ["z,w,v", "y,x", ""]);
  next.release([{ id: "z" }, { id: "y" }]);
  next.releaseSessions((sessionId) => sessionId === "deleted");
  assert.deepEqual([ids(kept.unsettled()), ids(kept.returned("a"))], ["w", "x"]);
});

test("a message whose receipt was lost is no news to the next server", (t) => {
  const { folder, kept } = setUp(t);
  kept.noteReceipt("arrived");
  const next = new KeptMessages(() => folder);
  const isNews = ["arrived", "lost", "lost"].map((id) => {
    const isNew = !next.hasReceipt(id);
    next.noteReceipt(id);
    return isNew;
  });
  assert.deepEqual(isNews, [false, true, false]);
});

test("only the newest receipts are kept", (t) => {
  const { folder, kept } = setUp(t);
  const file = path.join(folder, "receipts-v1");
  kept.noteReceipt("oldest");
  appendFileSync(file, "x\n".repeat(RECEIPTS_KEPT - 1));
  kept.noteReceipt("new\nest");
  const receipts = kept.receipts();
  assert.deepEqual([receipts.length, receipts[0], receipts.at(-1)], [RECEIPTS_KEPT, "x", "new\nest"]);
  assert.doesNotMatch(readFileSync(file, "utf8"), /oldest/);
});

test("the files are private, and an id cannot name one outside", (t) => {
  const { folder, kept } = setUp(t);
  kept.keep(message("m"));
  const modes = [folder, path.join(folder, "sent/m.json")].map((file) => statSync(file).mode & 0o777);
  assert.deepEqual(modes, [0o700, 0o600]);
  writeFileSync(path.join(folder, "other.json"), "");
  kept.release([{ id: "../other" }]);
  assert.ok(readdirSync(folder).includes("other.json"));
});

test("a damaged file or a folder that cannot be written costs a warning, without the text", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const { folder, kept } = setUp(t);
  kept.keep(message("m"));
  writeFileSync(path.join(folder, "sent/damaged.json"), "secret");
  writeFileSync(path.join(folder, "returned"), "");
  kept.markReturned(message("m"));
  assert.equal(ids(kept.unsettled()), "m");
  assert.equal(warn.mock.callCount(), 2);
  const warnings = JSON.stringify(warn.mock.calls.map((call) => call.arguments));
  assert.match(warnings, /damaged\.json is damaged/);
  assert.doesNotMatch(warnings, /secret/);
});

test("a write that fails leaves no text behind", (t) => {
  t.mock.method(console, "warn", () => {});
  const { folder, kept } = setUp(t);
  mkdirSync(path.join(folder, "sent/m.json/in the way"), { recursive: true });
  kept.keep(message("m"));
  assert.deepEqual(readdirSync(path.join(folder, "sent")), ["m.json"]);
});
