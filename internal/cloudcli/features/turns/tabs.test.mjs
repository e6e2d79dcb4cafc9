import assert from "node:assert/strict";
import { test } from "node:test";
import { noteOnShow, Tabs } from "./tabs.js";

function tabOn(sessionId) {
  const socket = { OPEN: 1, readyState: 1, once() {} };
  noteOnShow(socket, [sessionId]);
  return socket;
}

test("a message goes back to its sender, unless that has left the chat and another tab shows it", () => {
  const [sender, other] = [tabOn("a"), tabOn("a")];
  const tabs = new Tabs("a");
  assert.equal(tabs.pick(undefined, sender), sender);
  noteOnShow(sender, ["b"]);
  assert.equal(tabs.pick(undefined, sender), other);
  other.readyState = 3;
  assert.equal(tabs.pick(undefined, sender), sender);
});
