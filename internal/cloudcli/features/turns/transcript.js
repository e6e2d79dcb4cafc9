// What the CLI had saved of a chat when its process was cut short.

import { readFile } from "node:fs/promises";
import { claudeDir } from "../shared/claude-dir.js";
import { askHelper } from "../shared/helper.js";
import { upstream } from "./conversations.js";

const DETACH = "UPDATE sessions SET provider_session_id = NULL, jsonl_path = NULL WHERE session_id = ?";

/**
 * The lines that a resumed CLI would load, or null if they cannot be known.
 * @param {string} sessionId
 * @param {{cliSessionId?: string | null, isNew: boolean}} session whether the lost process began it
 */
export async function salvage(sessionId, { cliSessionId, isNew }) {
  const rows = cliSessionId ? await savedRows(cliSessionId).catch(() => null) : [];
  // The CLI refuses to resume a session that it never saved.
  if (rows?.length === 0 && isNew) upstream.getConnection().prepare(DETACH).run(sessionId);
  return rows;
}

/** @param {string} session the CLI's id */
async function savedRows(session) {
  // CloudCLI's own record lags behind a transcript that is new or has moved.
  const file = await askHelper("transcript", { claudeHome: claudeDir(), session }).catch(
    (error) => upstream.sessionsDb.getSessionByProviderSessionId(session)?.jsonl_path ?? Promise.reject(error),
  );
  // What follows the last newline is half written, and bookkeeping rows have no parent.
  const lines = file ? (await readFile(file, "utf8")).split("\n").slice(0, -1) : [];
  return lines.filter((line) => line.includes('"parentUuid"'));
}
