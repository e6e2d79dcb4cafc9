// Changes the live rows in the browser's session store, which by itself can only add to them.

/**
 * Takes rows away, and adds one if it is given.
 * @param {Upstream.Store} store
 * @param {string} sessionId
 * @param {(row: Upstream.Frame) => unknown} isOutdated
 * @param {object} [row]
 */
export function replaceRows(store, sessionId, isOutdated, row) {
  const slot = store.getSessionSlot(sessionId);
  const outdated = slot?.realtimeMessages.some(isOutdated);
  if (slot && outdated)
    slot.realtimeMessages = slot.realtimeMessages.filter((old) => !isOutdated(old) && old.id !== BLANK.id);
  // Only appending makes the store redraw.
  if (row || outdated) store.appendRealtime(sessionId, row ?? BLANK);
}

/** A row that draws nothing and sorts first. */
const BLANK = { id: "kit-blank", kind: "status", timestamp: new Date(0).toISOString() };

/**
 * A map by session id that starts afresh with each store, as when the chat is mounted anew.
 * @template T
 * @returns {(store: Upstream.Store) => Map<string, T>}
 */
export function perStore() {
  /** @type {WeakMap<Upstream.Store, Map<string, T>>} */
  const maps = new WeakMap();
  return (store) => {
    const map = maps.get(store) ?? new Map();
    maps.set(store, map);
    return map;
  };
}
