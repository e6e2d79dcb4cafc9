import assert from "node:assert/strict";
import { test } from "node:test";
import { restore, setComposer } from "./composer.js";

/** Shows session "a" with a draft, and returns the composer's record and a way to offer it messages. */
function setUp(t, draft) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const seen = { drafts: [draft], confirmed: [] };
  setComposer({
    sessionId: "a",
    setInput: (update) => seen.drafts.push(update(seen.drafts.at(-1))),
    send: ({ ids }) => seen.confirmed.push(...ids),
  });
  const offer = (...messages) => {
    for (const [id, text, sessionId = "a"] of messages) restore({ id, sessionId, text, attachments: [] });
    t.mock.timers.tick(100);
  };
  return { seen, offer };
}

test("messages that come back together are one change, confirmed once the draft is stored", (t) => {
  const { seen, offer } = setUp(t, "typed");
  offer(["1", "yes"], ["2", "elsewhere", "b"], ["3", "yes"]);
  t.mock.timers.tick(1000);
  assert.deepEqual(seen, { drafts: ["typed", "typed\n\nyes\n\nyes"], confirmed: [] });
  t.mock.timers.tick(1000);
  assert.deepEqual(seen.confirmed, ["1", "3"]);
});

test("a message offered again is not restored again, even if the user has deleted it", (t) => {
  const { seen, offer } = setUp(t, "");
  offer(["4", "once"], ["4", "once"]);
  assert.equal(seen.drafts.at(-1), "once");
  seen.drafts.push("");
  offer(["4", "once"]);
  assert.equal(seen.drafts.at(-1), "");
});

test("a draft that another tab restored it to is left alone, but part of a sentence does not count", (t) => {
  const { seen, offer } = setUp(t, "yesterday\n\nuse tabs");
  offer(["5", "use tabs"], ["6", "yes"]);
  assert.equal(seen.drafts.at(-1), "yesterday\n\nuse tabs\n\nyes");
});
