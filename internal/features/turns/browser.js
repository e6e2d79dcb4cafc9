// Draws the rows about background work, keeps standing rows current, and hands returned messages to the composer.

import { renderers, row } from "../rows/row.js";
import { replaceRows } from "../shared/session-store.js";
import { restore, setComposer, stopCurrentSession } from "./composer.js";

/** @import {Store} from "../shared/session-store.js" */

/** @type {Record<string, "warn" | "failed">} */
const TONES = { stopped: "warn", replaced: "warn", silent: "failed" };

renderers.set("work", ({ content, kit }) =>
  row({
    tone: "live",
    text: content,
    since: kit.since,
    until: kit.until,
    details: { label: kit.waiting ? "What it is waiting for" : "What is running", lines: kit.lines },
    // The composer has no Stop button while the chat is idle.
    action: kit.waiting ? { label: "Stop", onClick: stopCurrentSession } : undefined,
  }),
);
renderers.set("wait-ended", ({ content, kit }) => row({ tone: TONES[kit.outcome] ?? "done", text: content }));
renderers.set("returned", ({ kit }) =>
  row({
    tone: "warn",
    text: kit.reason,
    details: { label: "Your message", lines: kit.text.split("\n") },
  }),
);

export const onComposer = setComposer;

/** @param {boolean} handled @param {any} frame @param {Store} store */
export function onFrame(handled, frame, store) {
  const { sessionId } = frame;
  // The server follows this with the rows that still stand.
  if (frame.kind === "chat_subscribed") replaceRows(store, sessionId, (old) => old.standing);
  if (frame.replaces) replaceRows(store, sessionId, (old) => old.standing && old.replaces === frame.replaces);
  for (const text of frame.settles ?? []) dropLocalBubble(store, sessionId, text);
  if (frame.returned) restore({ ...frame.returned, sessionId });
  return handled;
}

/**
 * The composer draws a message as it sends it; the server has now said what became of it.
 * @param {Store} store @param {string} sessionId @param {string} text
 */
function dropLocalBubble(store, sessionId, text) {
  const rows = store.getSessionSlot(sessionId)?.realtimeMessages ?? [];
  const local = rows
    .filter(({ id, role, content }) => id.startsWith("local_") && role === "user" && content === text)
    .at(-1);
  replaceRows(store, sessionId, (old) => old === local);
}
