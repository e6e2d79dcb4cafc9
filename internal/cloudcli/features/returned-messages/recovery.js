// Accounts for the messages of a server that was shut down or killed.

import { upstream } from "../turns/conversations.js";
import { killOrphans } from "../turns/process-tree.js";
import { salvage } from "../turns/transcript.js";
import { Unconfirmed } from "../turns/unconfirmed.js";

/** Returns what an earlier server was sent and never saved. @param {import("./kept.js").KeptMessages} kept */
export async function recover(kept) {
  const unsettled = kept.unsettled();
  const liveServers = await killOrphans();
  const left = unsettled.filter(({ server }) => !liveServers.includes(server));
  for (const sessionId of new Set(left.map((message) => message.sessionId))) {
    const session = upstream.sessionsDb.getSessionById(sessionId);
    const cli = { cliSessionId: session?.provider_session_id, isNew: !session?.jsonl_path };
    /** @type {Unconfirmed<import("../turns/message.js").Typed>} */
    const unconfirmed = new Unconfirmed();
    unconfirmed.inDoubt(left.filter((message) => message.sessionId === sessionId));
    const { found, neverTaken } = unconfirmed.compare(await salvage(sessionId, cli));
    kept.release(found);
    const returned = { reason: "Not sent: CloudCLI ended before Claude took it", timestamp: new Date().toISOString() };
    for (const message of neverTaken) kept.markReturned({ ...message, ...returned });
  }
}
