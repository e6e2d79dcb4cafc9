// Tells the page which chats are open elsewhere, and takes one over.

import { stat } from "node:fs/promises";
import { claudeDir } from "../shared/claude-dir.js";
import { askHelper } from "../shared/helper.js";

const upstream = /** @type {Upstream.Scope} */ ({});
/** The transcripts of the chats that were held at the last look, with their sizes. @type {Map<string, number>} */
let followed = new Map();

/** @param {Partial<Upstream.Scope>} parts */
export function connect(parts) {
  Object.assign(upstream, parts);
}

/** @param {Upstream.App} app @param {Upstream.Handler} authenticate */
export function route(app, authenticate) {
  app.get("/api/kit/holders", authenticate, async (_request, response) => {
    response.json(await holders().catch(() => ({})));
  });
  app.post("/api/kit/take-over", authenticate, async (request, response) => {
    const { sessionId, interrupt } = /** @type {{sessionId?: unknown, interrupt?: unknown}} */ (request.body);
    const session = upstream.sessionsDb.getSessionById(String(sessionId))?.provider_session_id ?? "";
    await askHelper("takeOver", { claudeHome: claudeDir(), session, interrupt: interrupt === true }).then(
      (isDone) => response.json({ isDone }),
      (error) => response.status(502).json({ error: error.message }),
    );
  });
}

/** By the chat's id. */
async function holders() {
  const all = Object.entries(await askHelper("holders", { claudeHome: claudeDir() }));
  const held = all.flatMap(([session, holder]) => {
    const chat = upstream.sessionsDb.getSessionByProviderSessionId(session);
    return chat ? [{ chat, holder }] : [];
  });
  await follow(held.flatMap(({ chat }) => chat.jsonl_path ?? []));
  return Object.fromEntries(held.map(({ chat, holder }) => [chat.session_id, holder]));
}

/**
 * Upstream looks for changes every six seconds. A chat that is let go is read again too, as its last turn may now be cut off.
 * @param {string[]} transcripts
 */
async function follow(transcripts) {
  const sizeOf = async (/** @type {string} */ file) => (await stat(file).catch(() => ({ size: 0 }))).size;
  const now = new Map(
    await Promise.all(transcripts.map(async (file) => /** @type {const} */ ([file, await sizeOf(file)]))),
  );
  for (const file of new Set([...followed.keys(), ...now.keys()])) {
    if (followed.get(file) !== now.get(file)) void upstream.onUpdate("change", file, "claude");
  }
  followed = now;
}
