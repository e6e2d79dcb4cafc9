// Draws streamed text. Upstream has one buffer for all sessions, so two that
// stream at once would mix, and it keeps the streamed copy beside the final one.

import { perStore, replaceRows } from "../shared/session-store.js";
import { followTheEnd } from "./scroll.js";

export { inPieces } from "./pieces.js";

/** @typedef {{row: {id: string, content: string}, seq: number, pause: number, timer?: ReturnType<typeof setTimeout>}} Draft */

/** A redraw parses a whole list or code block, however long. So the pause after one is a multiple of its cost. */
const PAUSE = { shortestMs: 80, longestMs: 2000, perCost: 4 };

/** @type {(store: Upstream.Store) => Map<string, Draft>} */
const draftsOf = perStore();

/** @param {boolean} handled @param {Upstream.Frame} frame @param {Upstream.Store} store */
export function onFrame(handled, frame, store) {
  if (frame.kind === "chat_subscribed" && !frame.isProcessing) discard(store, frame.sessionId);
  if (frame.provider !== "claude") return handled;

  // A tab that was away has missed the draft's end, and has the whole text from history.
  const open = draftsOf(store).get(frame.sessionId);
  if (open && frame.seq && frame.seq > open.seq + 1) discard(store, frame.sessionId);
  else if (open && frame.seq) open.seq = frame.seq;

  if (frame.kind === "stream_delta") append(store, frame);
  // The draft stays until the whole text is here, so that nothing flickers.
  const isWholeText = frame.kind === "text" && frame.role === "assistant" && !frame.parentToolUseId && !frame.kit;
  // A block that begins while another is unfinished is the CLI's second attempt.
  if (isWholeText || frame.streamBegins) discard(store, frame.sessionId);
  // What a killed process had written so far stays.
  if (frame.kind === "complete") draftsOf(store).delete(frame.sessionId);
  return frame.kind === "stream_delta" || frame.kind === "stream_end";
}

/** @param {Upstream.Store} store @param {Upstream.Frame} frame */
function append(store, frame) {
  const drafts = draftsOf(store);
  /** @type {Draft} */
  const draft = drafts.get(frame.sessionId) ?? {
    row: { ...frame, content: "" },
    seq: Number(frame.seq),
    pause: PAUSE.shortestMs,
  };
  drafts.set(frame.sessionId, draft);
  draft.row = { ...draft.row, content: draft.row.content + frame.content };
  draft.timer ??= setTimeout(() => redraw(store, frame.sessionId, draft), draft.pause);
}

/** @param {Upstream.Store} store @param {string} sessionId @param {Draft} draft */
function redraw(store, sessionId, draft) {
  const began = performance.now();
  draft.timer = undefined;
  followTheEnd();
  replaceRows(store, sessionId, (row) => row.id === draft.row.id, draft.row);
  // React draws in a task of its own, which comes before this one.
  setTimeout(() => {
    const pause = (performance.now() - began) * PAUSE.perCost;
    draft.pause = Math.min(Math.max(pause, PAUSE.shortestMs), PAUSE.longestMs);
  });
}

/** @param {Upstream.Store} store @param {string} sessionId */
function discard(store, sessionId) {
  const draft = draftsOf(store).get(sessionId);
  if (!draft) return;
  clearTimeout(draft.timer);
  draftsOf(store).delete(sessionId);
  followTheEnd();
  replaceRows(store, sessionId, (row) => row.id === draft.row.id);
}
