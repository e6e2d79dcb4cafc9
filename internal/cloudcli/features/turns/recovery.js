// Accounts for the messages of a process that was cut short, by itself or with its server.

import { killOrphans } from "./process-tree.js";
import { savedRows } from "./transcript.js";
import { Unconfirmed } from "./unconfirmed.js";

/** @import {KeptMessages, Typed} from "./kept.js" */

const DETACH = "UPDATE sessions SET provider_session_id = NULL, jsonl_path = NULL WHERE session_id = ?";

/**
 * The rows that the CLI saved of a chat, or null if they cannot be known.
 * @param {any} upstream
 * @param {string} sessionId
 * @param {{cliSessionId: string | null, isNew: boolean}} session whether the lost process began it
 */
export async function salvage(upstream, sessionId, { cliSessionId, isNew }) {
  const rows = cliSessionId ? await savedRows(cliSessionId) : [];
  // The CLI refuses to resume a session that it never saved.
  if (rows?.length === 0 && isNew) upstream.getConnection().prepare(DETACH).run(sessionId);
  return rows;
}

/**
 * Ends what an earlier server left running, and returns what it was sent and never saved.
 * @param {any} upstream @param {KeptMessages} kept
 */
export async function recoverAtStart(upstream, kept) {
  const unsettled = kept.unsettled();
  const liveServers = await killOrphans();
  const left = unsettled.filter(({ server }) => !liveServers.has(server));
  for (const sessionId of new Set(left.map((message) => message.sessionId))) {
    const session = upstream.sessionsDb.getSessionById(sessionId);
    const cli = { cliSessionId: session?.provider_session_id, isNew: !session?.jsonl_path };
    /** @type {Unconfirmed<Typed>} */
    const unconfirmed = new Unconfirmed();
    unconfirmed.inDoubt(left.filter((message) => message.sessionId === sessionId));
    const { found, neverTaken } = unconfirmed.compare(await salvage(upstream, sessionId, cli));
    kept.release(found);
    const returned = { reason: "Not sent: CloudCLI ended before Claude took it", timestamp: new Date().toISOString() };
    for (const message of neverTaken) kept.markReturned({ ...message, ...returned });
  }
  // A session also goes when its transcript does, which no hook sees.
  releaseDeleted(upstream, kept);
}

/** @param {any} upstream @param {KeptMessages} kept */
export function releaseDeleted(upstream, kept) {
  kept.releaseSessions((id) => !upstream.sessionsDb.getSessionById(id));
}
