// Puts a message that was not sent back into the composer of its session.

import { fetchSignedIn } from "../shared/signed-in.js";

/**
 * @typedef {object} Composer
 * @property {string | null} sessionId
 * @property {string} provider
 * @property {(update: (text: string) => string) => void} setInput
 * @property {(update: (files: File[]) => File[]) => void} setFiles
 * @property {(frame: object) => void} send
 */

/** @import {Typed} from "../turns/message.js" */

// After each change upstream saves the draft and reads it back, which undoes a second
// change made in between. So messages that come within this time go in as one.
const GATHER_MS = 100;
/** Upstream stores a draft a second after it changes. Until then a reload would lose it. */
const SAVED_MS = 2000;

/** @type {Composer | undefined} */
let composer;
/** @type {{input: string, beginEditMessage?: (message: {transcriptAnchorId: string, content: string}) => void} | undefined} */
let state;
/** @type {Map<string, Typed>} */
const offered = new Map();
/** The server offers a message again until it hears that it is restored. @type {Set<string>} */
const restored = new Set();

/** @param {Composer} current */
export function setComposer(current) {
  composer = current;
}

/** @param {typeof state} current what upstream's composer hook returns */
export function onComposerState(current) {
  state = current;
  return current;
}

/** @param {Typed} message */
export function restore(message) {
  if (offered.size === 0) setTimeout(restoreOffered, GATHER_MS);
  offered.set(message.id, message);
}

export function showsClaude() {
  return composer?.provider === "claude";
}

/** Sends a frame about the session on show. @param {object} frame */
export function tellServer(frame) {
  composer?.send({ sessionId: composer.sessionId, ...frame });
}

function restoreOffered() {
  // Another session's are offered again when a tab opens it.
  const messages = [...offered.values()].filter(({ sessionId }) => sessionId === composer?.sessionId);
  offered.clear();
  if (!composer || messages.length === 0) return;
  const { setInput, setFiles } = composer;
  const due = messages.filter(({ id }) => !restored.has(id));
  for (const { id } of due) restored.add(id);

  const transcriptAnchorId = due.find((message) => message.anchorId)?.anchorId;
  if (transcriptAnchorId) state?.beginEditMessage?.({ transcriptAnchorId, content: state.input });
  setInput((draft) => {
    const missing = due.map(({ text }) => text).filter((text) => !holds(draft, text));
    return [draft, ...missing].filter(Boolean).join("\n\n");
  });
  for (const attachment of due.flatMap(({ attachments }) => attachments)) {
    download(attachment).then(
      (file) => setFiles((files) => [...files, file]),
      (error) => console.warn(`[kit] cannot attach ${attachment.name} again:`, error),
    );
  }
  const ids = messages.map(({ id }) => id);
  setTimeout(() => tellServer({ type: "kit.restored", ids }), SAVED_MS);
}

/** A draft is shared between tabs and page loads, so it can have the text already. @param {string} draft @param {string} text */
function holds(draft, text) {
  return `\n\n${draft}\n\n`.includes(`\n\n${text}\n\n`);
}

/** The composer holds files, not uploads. @param {Upstream.Attachment} attachment */
async function download({ path, name, mimeType }) {
  const stored = path.slice(path.lastIndexOf("/") + 1);
  const response = await fetchSignedIn(`/api/assets/files/${encodeURIComponent(stored)}`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new File([await response.blob()], name ?? stored, { type: mimeType });
}
