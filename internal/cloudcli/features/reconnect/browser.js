// Upstream subscribes twice when it reconnects, and may be replayed the same frames both times.

import { perStore } from "../shared/session-store.js";

/** @type {(store: Upstream.Store) => Map<string, Set<number>>} */
const seenInRun = perStore();

/** @param {boolean} handled @param {Upstream.Frame} frame @param {Upstream.Store} store */
export function isRepeat(handled, frame, store) {
  if (frame.provider !== "claude" || typeof frame.seq !== "number") return handled;
  const runs = seenInRun(store);
  const seen = runs.get(frame.sessionId) ?? new Set();
  if (seen.has(frame.seq)) return true;
  if (frame.kind === "complete") runs.delete(frame.sessionId);
  else runs.set(frame.sessionId, seen.add(frame.seq));
  return handled;
}
