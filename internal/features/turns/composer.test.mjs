import assert from "node:assert/strict";
import { test } from "node:test";
import { restore, setComposer } from "./composer.js";

test("messages that come back together are one change to their own session's composer", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const drafts = [];
  const show = (sessionId) => setComposer({ sessionId, setInput: (update) => drafts.push(update("typed")) });
  show("a");
  restore({ sessionId: "a", text: "one", attachments: [] });
  restore({ sessionId: "b", text: "elsewhere", attachments: [] });
  restore({ sessionId: "a", text: "two", attachments: [] });
  t.mock.timers.tick(1000);
  show("b");
  t.mock.timers.tick(1000);
  assert.deepEqual(drafts, ["typed\n\none\n\ntwo", "typed\n\nelsewhere"]);
});
