// What the page knows of who holds each chat. It asks only while it is on show.

import { fetchSignedIn } from "../shared/signed-in.js";

/** @typedef {{place: string, working: boolean}} Holder */

const ASK_EVERY_MS = 1500;

/** @type {{holders: Record<string, Holder>, openChat?: string}} */
let state = { holders: {} };
/** @type {Set<(next: typeof state) => void>} */
const listeners = new Set();
let timer = 0;

/** @param {Partial<typeof state>} fields */
export function update(fields) {
  const next = { ...state, ...fields };
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  state = next;
  for (const listener of listeners) listener(state);
}

export async function refresh() {
  if (!document.hidden && listeners.size > 0) {
    const response = await fetchSignedIn("/api/kit/holders").catch(() => null);
    const holders = response?.ok && (await response.json().catch(() => null));
    if (holders) update({ holders });
  }
  clearTimeout(timer);
  if (listeners.size > 0) timer = window.setTimeout(refresh, ASK_EVERY_MS);
}

/** @param {Upstream.React} React */
export function useHolders(React) {
  const [current, setCurrent] = React.useState(state);
  React.useEffect(() => {
    listeners.add(setCurrent);
    setCurrent(state);
    if (listeners.size === 1) void refresh();
    return () => listeners.delete(setCurrent);
  }, []);
  return current;
}
