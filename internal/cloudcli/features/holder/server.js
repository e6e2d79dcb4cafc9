// Asks who holds a session before a message can start a process in it.

import { setTimeout as sleep } from "node:timers/promises";
import { claudeDir } from "../shared/claude-dir.js";
import { askHelper } from "../shared/helper.js";
import { deliberate } from "../shared/hooks.js";
import { conversations, ORIGIN, upstream } from "../turns/conversations.js";

/** Longer than the helper waits for another's claim. */
const PATIENCE_MS = 3000;

/** By the CLI's id. Messages that overlap share one, and so keep their order. @type {Map<string, {refusal: Promise<string>, users: number}>} */
const claims = new Map();

/**
 * Wraps queryClaudeSDK.
 * @param {import("../shared/hooks.js").Next} next
 * @param {string} text @param {import("../turns/conversations.js").Options} options @param {unknown[]} rest
 */
export function run(next, text, options, ...rest) {
  const id = options?.sessionId;
  // The agent API names a session by the CLI's id.
  const chat = id ? upstream.sessionsDb.getSessionById(id) : null;
  const session = chat ? chat.provider_session_id : id;
  const isOurs = conversations.get(id)?.inUse && !claims.has(session ?? "");
  if (!session || isOurs) return next(text, options, ...rest);

  return whileClaimed(session, (refusal) => {
    if (!refusal) return next(text, options, ...rest);
    if (options[ORIGIN]) options[ORIGIN].refusal = refusal;
    throw deliberate(new Error(refusal));
  });
}

/** @param {string} session @param {(refusal: string) => unknown} use */
async function whileClaimed(session, use) {
  const which = { claudeHome: claudeDir(), session };
  const claim = claims.get(session) ?? { refusal: ask(which), users: 0 };
  claims.set(session, claim);
  claim.users++;
  try {
    return await use(await claim.refusal);
  } finally {
    if (--claim.users === 0) {
      claims.delete(session);
      askHelper("release", which).catch(() => {}); // a helper that has gone holds nothing
    }
  }
}

/**
 * Without an answer nothing is known of other processes, as in stock CloudCLI.
 * @param {{claudeHome: string, session: string}} which
 */
function ask(which) {
  return Promise.race([askHelper("claim", which).catch(() => ""), sleep(PATIENCE_MS, "", { ref: false })]);
}
