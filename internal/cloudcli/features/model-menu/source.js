// Keeps the latest menu at hand, so that no request waits for Claude Code or the gateway.

/** @typedef {import("./menu.js").Menu} Menu */

const maxAge = 5 * 60_000;

/**
 * @param {(cached: boolean) => Promise<Menu>} read
 * @param {(message: string) => void} warn told each message once
 * @param {() => number} now
 */
export function menuSource(read, warn, now = Date.now) {
  /** @type {Menu} */
  let menu = { entries: [], pins: [] };
  /** @type {Promise<void> | undefined} */
  let firstRead;
  let askedAt = Number.NEGATIVE_INFINITY;
  const warned = new Set();

  /** @param {boolean} cached */
  async function load(cached) {
    let warnings;
    try {
      menu = await read(cached);
      warnings = menu.warnings ?? [];
    } catch (error) {
      warnings = [String(error)];
    }
    for (const warning of warnings) {
      if (!warned.has(warning)) warn(warning);
      warned.add(warning);
    }
  }

  return {
    current: () => menu,

    /** Waits only for the cache on disk, the first time, and refreshes behind the caller's back. */
    async ready() {
      firstRead ??= load(true);
      await firstRead;
      if (now() - askedAt > maxAge) {
        askedAt = now();
        load(false);
      }
      return menu;
    },
  };
}
