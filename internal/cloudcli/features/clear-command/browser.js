import { replaceRows } from "../shared/session-store.js";

/** @type {(() => void) | undefined} */
let fetchConversations;

/** @param {() => void} fetch Upstream calls it only when the Conversations tab is opened. */
export function onListing(fetch) {
  fetchConversations = fetch;
  return fetch;
}

/**
 * @param {boolean} skip
 * @param {Upstream.Frame} frame
 * @param {Upstream.Store} store
 */
export function onFrame(skip, frame, store) {
  if (frame.kit?.type !== "cleared") return skip;
  // The earlier conversation's live rows are not in the new history, so nothing else would take them away.
  replaceRows(store, frame.sessionId, (old) => !old.standing && old.content?.trim?.() !== "/clear");
  fetchConversations?.();
  return skip;
}
