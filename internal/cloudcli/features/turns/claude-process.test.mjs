import assert from "node:assert/strict";
import { test } from "node:test";
import { ClaudeProcess } from "./claude-process.js";

// No CLI is started here, so an installed kit's helper must not be either.
process.env.CLOUDCLI_KIT_BIN = import.meta.dirname;

/** Plays frames to a process that has been pushed the message "a", and lists what it reports. */
async function play(...frames) {
  const events = [];
  const record = (_, name) => (value) => events.push(value === undefined ? name : `${name} ${JSON.stringify(value)}`);
  const onError = (text, shown) => events.push(`${text} ${shown}`);
  const claude = new ClaudeProcess(new Proxy({}, { get: record }), {
    onError,
    onRetry() {},
    onBlocked: record(null, "blocked"),
  });
  const query = () => ({
    initializationResult: () => new Promise(() => {}),
    async *[Symbol.asyncIterator]() {
      for (const frame of frames) {
        if (frame instanceof Error) throw frame;
        yield frame;
      }
    },
  });
  const started = claude.start(query, { env: {}, allowedTools: [], disallowedTools: [] });
  claude.push({ uuid: "a" });
  for await (const frame of started) events.push(`drawn ${frame.type}`);
  return events;
}

const init = { type: "system", subtype: "init" };

test("a CLI that acknowledges nothing has taken the message when its turn starts", async () => {
  assert.deepEqual(await play(init, { type: "result" }), [
    'taken "a"',
    "turnStarted",
    "drawn system",
    "drawn result",
    'turnEnded {"failed":false,"moreFollows":false}',
  ]);
});

test("a failed result is reported once, without the exit that follows it", async () => {
  const events = await play(init, { type: "result", is_error: true, errors: ["out of turns"] }, new Error("exit 1"));
  assert.deepEqual(events.slice(-2), ["out of turns false", 'turnEnded {"failed":true,"moreFollows":false}']);
});

test("a hook's verdict is on the messages taken since the model last spoke, unless it is on a report", async () => {
  const taken = (id) => ({ type: "command_lifecycle", command_uuid: id, state: "started" });
  const verdict = (level) => ({ type: "system", level, prompt_submit_outcome: { kind: "blocked_by_hook" } });
  const reply = { type: "assistant", message: { content: [] } };
  const events = await play(
    ...[taken("answered"), verdict("notice"), reply],
    ...[taken("b"), taken("c"), verdict("warning"), taken("/usage"), { type: "result" }],
    ...[taken("d"), init, verdict("warning")],
  );
  const blocked = events.filter((event) => event.startsWith("blocked"));
  assert.deepEqual(blocked, ['blocked ["b","c"]', 'blocked ["d"]']);
});

test("any other exit reaches upstream's loop", async () => {
  await assert.rejects(play(init, new Error("exit 137")), /exit 137/);
});
