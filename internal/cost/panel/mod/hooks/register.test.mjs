import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import test from "node:test";
import { setImmediate as settle } from "node:timers/promises";

const same = (props) => props;

/** Loads a fresh copy of the mod into a stand-in for Claude Code, and starts a session. */
async function start(t, isInteractive = true) {
  t.mock.timers.enable({ apis: ["Date"] });
  const hooks = new Map();
  const host = { feeds: [], logs: [] };
  const $ = {
    clock: { every: (_, check) => Object.assign(host, { check }) },
    command: { register() {} },
    process: { spawn: () => host.feeds[host.feeds.push(new PassThrough({ objectMode: true })) - 1] },
    ui: { invalidate() {}, log: (text) => host.logs.push(text), resolve: () => ({ Box: same, Button: same }) },
  };
  const { register } = await import(`./register.js?${t.name}`);
  register((event, matcher, hook) => hooks.set(matcher.component ?? event, hook ?? matcher));
  await hooks.get("session.start")($, { isInteractive }, () => {});
  host.raise = (name, event, next) => hooks.get(name)($, event, next);
  host.send = (stream, text) => host.feeds.at(-1).write({ stream, text });
  host.pane = async () => {
    await settle();
    const pane = hooks.get("Pane")($, { requestId: "cost-panel", props: { bodyColumns: 58 } });
    return pane.children.map((row) => row.children.join("").trim());
  };
  return host;
}

const frame = (...rows) => `${JSON.stringify({ rows: rows.map((text) => ({ type: "Text", children: [text] })) })}\n`;

test("frames arrive in any pieces", async (t) => {
  const host = await start(t);
  const text = frame("live", "one") + frame("live", "two") + frame("live", "three");
  host.send("stdout", text.slice(0, 9));
  host.send("stdout", text.slice(9, -9));
  assert.deepEqual(await host.pane(), ["live", "two"]);
});

test("a silent feed shows as stopped", async (t) => {
  const host = await start(t);
  host.send("stdout", frame("live", "card"));
  await settle();
  t.mock.timers.tick(4 * 60_000);
  assert.deepEqual(await host.pane(), ["stopped 4m ago", "card"]);
});

test("a feed that fails is said once, and started again", async (t) => {
  const host = await start(t);
  for (let attempt = 0; attempt < 2; attempt++) {
    host.send("stderr", "bad \x1b[2Jmodels.json\n");
    host.feeds.at(-1).end();
    assert.deepEqual(await host.pane(), ["stopped just now · bad  [2Jmodels.json"]);
    host.check();
  }
  assert.equal(host.logs.length, 1);
  host.send("stdout", frame("live"));
  assert.deepEqual(await host.pane(), ["live"]);
});

test("the button joins what other mods have in the band", async (t) => {
  const host = await start(t);
  host.raise("ui.close", { id: "cost-panel" }, same);
  const band = await host.raise("AbovePrompt", { props: {} }, async () => ({ label: "another mod's" }));
  assert.deepEqual(
    band.children.map((child) => child.label),
    ["another mod's", "Show usage sidebar"],
  );
});

test("nothing starts without a terminal", async (t) => {
  assert.deepEqual((await start(t, false)).feeds, []);
});
