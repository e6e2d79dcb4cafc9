import { claudeDir } from "../shared/claude-dir.js";
import { askHelper } from "../shared/helper.js";

const upstream = /** @type {Upstream.Scope} */ ({});

/** @param {Partial<Upstream.Scope>} parts */
export function connect(parts) {
  Object.assign(upstream, parts);
}

/**
 * Whether a running `claude`, here or anywhere on this machine, has the session open. If that cannot be known, it may.
 * @param {string} session the CLI's id
 */
export async function isHeld(session) {
  const others = await askHelper("holders", { claudeHome: claudeDir() }).catch(() => null);
  // Upstream lists its own process under the id that it was asked for.
  const ids = [session, upstream.sessionsDb.getSessionByProviderSessionId(session)?.session_id];
  return !others || session in others || ids.some((id) => upstream.isClaudeSDKSessionActive(id));
}
