import { readStored, store } from "../shared/stored.js";

export { moved } from "../shared/claude-dir.js";

/** The variable's value at the last scan. */
const SCANNED = "kit.claude-dir";

/** @type {Upstream.Scope} */
let upstream;

/** @param {typeof upstream} parts */
export function connect(parts) {
  upstream = parts;
}

/**
 * Upstream scans only the transcripts made since its last scan, which may have been of another folder.
 * @param {import("../shared/hooks.js").Next<Promise<number>>} next @param {Date} [since]
 */
export async function scan(next, since) {
  const dir = process.env.CLAUDE_CONFIG_DIR ?? "";
  if (dir === (readStored(upstream.getConnection(), SCANNED) ?? "")) return next(since);
  const count = await next();
  store(upstream.getConnection(), SCANNED, dir);
  return count;
}
