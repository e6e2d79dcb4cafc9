// Puts a message that was not sent back into the composer of its session.

import { fetchSignedIn } from "../shared/signed-in.js";

/**
 * @typedef {object} Composer
 * @property {string | null} sessionId
 * @property {(update: (text: string) => string) => void} setInput
 * @property {(update: (files: File[]) => File[]) => void} setFiles
 * @property {(frame: object) => void} send
 *
 * @typedef {{path: string, name?: string, mimeType?: string}} Attachment
 * @typedef {{sessionId: string, text: string, attachments: Attachment[]}} Returned
 */

/** @type {Composer | undefined} */
let composer;
/** Held until their session is on show. @type {Returned[]} */
let waiting = [];
let scheduled = false;

/** @param {Composer} current */
export function setComposer(current) {
  composer = current;
  schedule();
}

/** @param {Returned} message */
export function restore(message) {
  waiting.push(message);
  schedule();
}

export function stopCurrentSession() {
  composer?.send({ type: "chat.abort", sessionId: composer.sessionId });
}

// After each change upstream saves the draft and reads it back, which undoes a second
// change made in between. So messages that come together go in as one, and the next after a pause.
function schedule() {
  if (scheduled || !waiting.some((message) => message.sessionId === composer?.sessionId)) return;
  scheduled = true;
  setTimeout(restoreWaiting, 100);
}

function restoreWaiting() {
  scheduled = false;
  if (!composer) return;
  const { sessionId, setInput, setFiles } = composer;
  const due = waiting.filter((message) => message.sessionId === sessionId);
  waiting = waiting.filter((message) => !due.includes(message));
  setInput((typed) => [typed, ...due.map(({ text }) => text)].filter(Boolean).join("\n\n"));
  for (const attachment of due.flatMap(({ attachments }) => attachments)) {
    download(attachment).then(
      (file) => setFiles((files) => [...files, file]),
      (error) => console.warn(`[kit] cannot attach ${attachment.name} again:`, error),
    );
  }
}

/** The composer holds files, not uploads. @param {Attachment} attachment */
async function download({ path, name, mimeType }) {
  const stored = path.slice(path.lastIndexOf("/") + 1);
  const response = await fetchSignedIn(`/api/assets/files/${encodeURIComponent(stored)}`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new File([await response.blob()], name ?? stored, { type: mimeType });
}
