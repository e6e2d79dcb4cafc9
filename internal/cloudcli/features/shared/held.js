import { conversations, upstream } from "../turns/conversations.js";
import { claudeDir } from "./claude-dir.js";
import { askHelper } from "./helper.js";

/**
 * Whether a running `claude`, here or anywhere on this machine, has the session open. If that cannot be known, it may.
 * @param {string} session the CLI's id
 */
export async function isHeld(session) {
  const others = await askHelper("holders", { claudeHome: claudeDir() }).catch(() => null);
  if (!others || !upstream.sessionsDb || session in others) return true;
  return conversations.has(upstream.sessionsDb.getSessionByProviderSessionId(session)?.session_id ?? "");
}
