import assert from "node:assert/strict";
import { test } from "node:test";
import { beforeComplete, live, normalize } from "./server.js";

const started = { type: "system", subtype: "status", status: "compacting", uuid: "start" };
const metadata = { trigger: "auto", pre_tokens: 725_300, post_tokens: 18_100, duration_ms: 176_000 };
const boundary = { type: "system", subtype: "compact_boundary", uuid: "end", compact_metadata: metadata };
const failed = { type: "system", subtype: "status", compact_result: "failed", compact_error: "too big", uuid: "no" };
const reply = { type: "assistant", text: "going on" };

function play(frames, complete = {}) {
  const sent = frames.flatMap((frame) => live(frame.text ? [{ content: frame.text }] : [], frame, { sessionId: "s" }));
  const run = { appSessionId: "s", status: "running", writer: { send: (message) => sent.push(message) } };
  beforeComplete(() => {}, run, { kind: "complete", ...complete });
  return sent;
}

const texts = (messages) => messages.map(({ content }) => content).slice(1);

test("the finished row replaces the running one and holds the summary", () => {
  const content = [{ type: "text", text: "<system-reminder>for the model</system-reminder>\nSo far." }];
  const [first, last, ...rest] = play([
    started,
    started,
    boundary,
    { type: "user", isSynthetic: true, message: { content } },
  ]);
  assert.equal(last.content, "Compacted · auto · 725k → 18k tokens · 2m 56s");
  assert.deepEqual([last.kit.replaces, last.kit.summary, rest], [first.id, "So far.", []]);
});

test("every way that a compaction can end is said", () => {
  assert.deepEqual(texts(play([started, failed, reply])), ["Compaction failed · too big", "going on"]);
  assert.deepEqual(texts(play([started], { aborted: true })), ["Compaction stopped"]);
  assert.deepEqual(texts(play([started])), ["Compaction failed · Claude Code gave no reason"]);
  assert.match(texts(play([started, boundary], { aborted: true }))[0], /^Compacted/);
});

test("a subagent's compaction is not this conversation's", () => {
  assert.deepEqual(play([{ ...started, parent_tool_use_id: "agent" }]), []);
});

test("what an older transcript does not record is a dash, or left out", () => {
  const read = (row) => normalize(assert.fail, row, "s")[0];
  const old = { type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "manual", preTokens: 2600 } };
  assert.equal(read(old).content, "Compacted · manual · 2.6k → — tokens");
  const alone = read({ type: "user", isCompactSummary: true, message: { content: "So far." } });
  assert.deepEqual([alone.content, alone.kit.summary], ["Compacted", "So far."]);
});
