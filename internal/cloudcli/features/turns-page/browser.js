// Draws the rows about background work, keeps standing rows current, and hands returned messages to the composer.

import { renderers, row } from "../rows/row.js";
import { replaceRows } from "../shared/session-store.js";
import { restore, setComposer, showsClaude, tellServer } from "./composer.js";
import { awaitReceipt, received, unreceived } from "./receipts.js";
import { returnedRow } from "../turns/rows.js";

/** @type {Record<string, "warn" | "failed">} */
const TONES = { stopped: "warn", replaced: "warn", silent: "failed" };

renderers.set("work", ({ kit }) =>
  row({
    tone: "live",
    text: kit.text,
    since: kit.since,
    until: kit.until,
    details: { label: kit.waiting ? "What it is waiting for" : "What is running", text: kit.lines.join("\n") },
    // The composer has no Stop button while the chat is idle.
    action: kit.waiting ? { label: "Stop", onClick: () => tellServer({ type: "chat.abort" }) } : undefined,
  }),
);
renderers.set("wait-ended", ({ content, kit }) => row({ tone: TONES[kit.outcome] ?? "done", text: content }));
renderers.set("returned", ({ kit }) =>
  row({
    tone: "warn",
    text: kit.reason,
    details: { label: "Your message", text: kit.text },
  }),
);

export const onComposer = setComposer;
export { onComposerState } from "./composer.js";

/** @type {Upstream.Store | undefined} */
let currentStore;
/** By session, the last fetch after an edit came back. @type {Map<string, Promise<unknown>>} */
const histories = new Map();

/** @param {boolean} handled @param {Upstream.Frame} frame @param {Upstream.Store} store */
export function onFrame(handled, frame, store) {
  const { sessionId } = frame;
  currentStore = store;
  if (frame.received) received(frame.received);
  if (frame.kind === "chat_subscribed") {
    // The server follows this with the rows that still stand.
    replaceRows(store, sessionId, (old) => old.standing);
    for (const message of unreceived()) tellServer({ type: "kit.unreceived", message });
  }
  if (frame.replaces) replaceRows(store, sessionId, (old) => old.standing && old.replaces === frame.replaces);
  // This row is sent again with each offer of its message.
  if (frame.kit?.type === "returned") replaceRows(store, sessionId, (old) => old.id === frame.id);
  for (const text of frame.settles ?? []) dropLocalBubble(store, sessionId, text);
  // Every tab hid the turn that an edit was to replace.
  if (frame.kit?.anchorId) histories.set(sessionId, store.fetchFromServer(sessionId, { limit: null, offset: 0 }));
  if (frame.returned) void restoreAsItWas(frame.returned, store);
  return handled;
}

/**
 * An edit comes back as an edit, for as long as the message that it replaces is there.
 * @param {import("../turns/message.js").Typed} message @param {Upstream.Store} store
 */
async function restoreAsItWas(message, store) {
  const { sessionId, anchorId } = message;
  if (anchorId) await histories.get(sessionId);
  const isEdit = store.getSessionSlot(sessionId)?.serverMessages.some((row) => row.transcriptAnchorId === anchorId);
  restore({ ...message, anchorId: isEdit ? anchorId : undefined });
}

/** Asks for a receipt for a message. @param {Upstream.Request} frame */
export function onSend(frame) {
  const message = typedIn(frame);
  if (!message) return frame;
  awaitReceipt(message);
  return { ...frame, receipt: message.id };
}

/**
 * With no connection upstream drops a message, though it has drawn it and emptied the composer.
 * @param {Upstream.Request} frame
 */
export function onUnsent(frame) {
  const message = typedIn(frame);
  if (!message) return;
  restore(message);
  if (!currentStore) return;
  const reason = "Not sent: there is no connection to CloudCLI";
  const notice = returnedRow({ ...message, reason, timestamp: new Date().toISOString() });
  dropLocalBubble(currentStore, message.sessionId, message.text);
  currentStore.appendRealtime(message.sessionId, { ...notice, provider: "claude" });
}

/** The message to Claude in an outgoing frame, if there is one. @param {Upstream.Request} frame */
function typedIn({ sessionId, content, anchorId, options }) {
  if (content === undefined || !showsClaude()) return undefined;
  // A page served over plain HTTP has no randomUUID.
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return { id, sessionId, text: content, anchorId, attachments: options?.attachments ?? [] };
}

/**
 * The composer draws a message as it sends it; the server has now said what became of it.
 * @param {Upstream.Store} store @param {string} sessionId @param {string} text
 */
function dropLocalBubble(store, sessionId, text) {
  const rows = store.getSessionSlot(sessionId)?.realtimeMessages ?? [];
  const local = rows
    .filter(({ id, role, content }) => id.startsWith("local_") && role === "user" && content === text)
    .at(-1);
  replaceRows(store, sessionId, (old) => old === local);
}
