import assert from "node:assert/strict";
import { test } from "node:test";
import { Link, PATIENCE_MS, QUIET_MS, WAKING_PATIENCE_MS } from "./link.js";

class Socket extends EventTarget {
  OPEN = 1;
  readyState = 0;
  pings = 0;
  onclose = () => {};
  send() {
    this.pings++;
  }
  close() {
    this.readyState = 2;
  }
  say(data) {
    this.dispatchEvent(new MessageEvent("message", { data }));
  }
}

function setUp(t) {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const link = new Link();
  const events = [];
  for (const type of ["up", "down"]) link.addEventListener(type, () => events.push(type));
  const open = () => {
    const socket = new Socket();
    link.watch(socket);
    socket.readyState = 1;
    socket.dispatchEvent(new Event("open"));
    return socket;
  };
  return { link, events, open, pass: (...spans) => spans.map((ms) => t.mock.timers.tick(ms)) };
}

test("a silent socket is given up within 10 s, and one that answers never", (t) => {
  const { events, open, pass } = setUp(t);
  const socket = open();
  for (let round = 1; round <= 3; round++) {
    pass(QUIET_MS, PATIENCE_MS - 1);
    assert.equal(socket.pings, round);
    socket.say('{"kind":"kit.pong"}');
  }
  assert.deepEqual(events, ["up"]);
  pass(QUIET_MS, 9999 - QUIET_MS);
  assert.deepEqual(events, ["up", "down"]);
});

test("waking shortens the wait, and a later question does not lengthen it", (t) => {
  const { link, events, open, pass } = setUp(t);
  open();
  link.confirm();
  link.checkAtOnce();
  link.confirm(() => assert.fail("confirmed by a dead socket"));
  pass(WAKING_PATIENCE_MS);
  assert.deepEqual(events, ["up", "down"]);
  open().say('{"kind":"kit.pong"}');
});

test("a slow line gets more time with each socket", (t) => {
  const { events, open, pass } = setUp(t);
  open();
  pass(QUIET_MS, PATIENCE_MS);
  open();
  pass(QUIET_MS, 2 * PATIENCE_MS - 1);
  assert.deepEqual(events, ["up", "down", "up"]);
});

test("a socket that never opens is given up, and one that upstream closes is no loss", (t) => {
  const { link, events, open, pass } = setUp(t);
  link.watch(new Socket());
  pass(PATIENCE_MS);
  const socket = open();
  socket.onclose = null;
  socket.dispatchEvent(new Event("close"));
  pass(60_000, 60_000);
  assert.deepEqual(events, ["down", "up"]);
});
