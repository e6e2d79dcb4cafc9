import { replaceRows } from "../shared/session-store.js";

/**
 * The earlier conversation's live rows are not in the new history, so nothing else would take them away.
 * @param {boolean} skip
 * @param {any} frame
 * @param {import("../shared/session-store.js").Store} store
 */
export function dropEarlierRows(skip, frame, store) {
  if (frame.kit?.type === "cleared") {
    replaceRows(store, frame.sessionId, (old) => !old.standing && old.content?.trim?.() !== "/clear");
  }
  return skip;
}
