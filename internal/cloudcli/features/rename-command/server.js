// The latest rename wins. The kit notes the name that it last saw in each transcript, and takes any other for a new one.

import { statSync } from "node:fs";
import { claudeDir } from "../shared/claude-dir.js";
import { askHelper } from "../shared/helper.js";
import { commandOutput } from "../shared/messages.js";
import { readStored, store } from "../shared/stored.js";
import { titleIn, writeTitle } from "./titles.js";

/** @import { Next } from "../shared/hooks.js" */

/** Before the CLI's id of a session. */
const SEEN = "kit.title.";
/** When the transcripts were last looked through, in ms. */
const CHECKED = "kit.titles-checked";
const FORGET_DELETED = `DELETE FROM app_config WHERE key GLOB '${SEEN}*'
  AND key NOT IN (SELECT '${SEEN}' || provider_session_id FROM sessions WHERE provider_session_id IS NOT NULL)`;

/** @type {Upstream.Scope} */
let upstream;
/** @type {Promise<void> | undefined} */
let caughtUp;

/** @param {typeof upstream} parts */
export function connect(parts) {
  upstream = parts;
}

/**
 * Upstream tells the sidebar when it sees the transcript change.
 * @param {object[]} messages
 * @param {Claude.Row} frame
 */
export function live(messages, frame) {
  const output = commandOutput(frame);
  const name = output?.command === "rename" && /^Session renamed to: (.+)/.exec(output.text)?.[1];
  if (name) rename(frame.session_id, name);
  return messages;
}

/** @param {string} cliSessionId @param {string} title */
function rename(cliSessionId, title) {
  store(upstream.getConnection(), SEEN + cliSessionId, title);
  const session = upstream.sessionsDb.getSessionByProviderSessionId(cliSessionId);
  if (session) upstream.sessionsDb.updateSessionCustomName(session.session_id, title);
}

/** The transcript's name, if it is news. @param {string} cliSessionId @param {string} transcript */
async function newTitle(cliSessionId, transcript) {
  const title = await titleIn(transcript).catch(() => "");
  return title === readStored(upstream.getConnection(), SEEN + cliSessionId) ? "" : title;
}

/**
 * Wraps the reading of a transcript that is new or has changed.
 * @param {Next<Promise<{sessionId: string} | null>>} next @param {string} transcript @param {unknown[]} rest
 */
export async function index(next, transcript, ...rest) {
  await catchUp();
  const session = await next(transcript, ...rest);
  const title = session && (await newTitle(session.sessionId, transcript));
  if (!title) return session;
  rename(session.sessionId, title);
  return { ...session, sessionName: title };
}

/** Wraps upstream's scan, which skips a transcript that changed while the server was down. @param {Next} next @param {unknown[]} args */
export async function scan(next, ...args) {
  await catchUp();
  return next(...args);
}

function catchUp() {
  caughtUp ??= lookThroughTranscripts();
  return caughtUp;
}

async function lookThroughTranscripts() {
  const db = upstream.getConnection();
  const [last, now] = [readStored(db, CHECKED), Date.now()];
  db.prepare(FORGET_DELETED).run();
  for (const { provider, provider_session_id: id, jsonl_path: transcript } of upstream.sessionsDb.getAllSessions()) {
    if (provider !== "claude" || !id || !transcript) continue;
    const changedAt = statSync(transcript, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    const title = changedAt >= Number(last ?? 0) && (await newTitle(id, transcript));
    // The first time there is no telling which name is the later, so the sidebar's stays.
    if (title && last) rename(id, title);
    else if (title) store(db, SEEN + id, title);
  }
  store(db, CHECKED, String(now));
}

/** After a rename in CloudCLI. @param {Upstream.Session} session @param {string} name */
export async function renamed({ provider, provider_session_id: session }, name) {
  const transcript =
    provider === "claude" && session && (await askHelper("transcript", { claudeHome: claudeDir(), session }));
  if (!session || !transcript) return;
  await writeTitle(transcript, session, name.trim());
  store(upstream.getConnection(), SEEN + session, name.trim());
}
