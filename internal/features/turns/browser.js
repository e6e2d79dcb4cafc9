// Draws the rows about background work, keeps standing rows current, and hands returned messages to the composer.

import { renderers, row } from "../rows/row.js";
import { replaceRows } from "../shared/session-store.js";
import { restore, setComposer, showsClaude, stopCurrentSession } from "./composer.js";
import { returnedRow } from "./rows.js";

/** @import {Store} from "../shared/session-store.js" */

/** @type {Record<string, "warn" | "failed">} */
const TONES = { stopped: "warn", replaced: "warn", silent: "failed" };

renderers.set("work", ({ kit }) =>
  row({
    tone: "live",
    text: kit.text,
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

/** @type {Store | undefined} */
let currentStore;

/** @param {boolean} handled @param {any} frame @param {Store} store */
export function onFrame(handled, frame, store) {
  const { sessionId } = frame;
  currentStore = store;
  // The server follows this with the rows that still stand.
  if (frame.kind === "chat_subscribed") replaceRows(store, sessionId, (old) => old.standing);
  if (frame.replaces) replaceRows(store, sessionId, (old) => old.standing && old.replaces === frame.replaces);
  // This row is sent again with each offer of its message.
  if (frame.kit?.type === "returned") replaceRows(store, sessionId, (old) => old.id === frame.id);
  for (const text of frame.settles ?? []) dropLocalBubble(store, sessionId, text);
  if (frame.returned) restore(frame.returned);
  return handled;
}

/**
 * With no connection upstream drops a message, though it has drawn it and emptied the composer.
 * @param {any} frame
 */
export function onUnsent({ sessionId, content: text, options }) {
  if (text === undefined || !showsClaude()) return;
  const timestamp = new Date().toISOString();
  const message = { id: timestamp, sessionId, text, attachments: options.attachments };
  restore(message);
  if (!currentStore) return;
  dropLocalBubble(currentStore, sessionId, text);
  const reason = "Not sent: there is no connection to CloudCLI";
  currentStore.appendRealtime(sessionId, { ...returnedRow({ ...message, reason, timestamp }), provider: "claude" });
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
