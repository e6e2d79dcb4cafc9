import { renderers, row } from "../rows/row.js";
import { fetchSignedIn, postSignedIn } from "../shared/signed-in.js";
import { choose, isAwaited, sendChoices, sendChoicesBy } from "./mode.js";
import { showChanges, showOwnTools } from "./rows.js";

export { stepsNext } from "./mode.js";

/**
 * @import {Chat} from "../chat-settings/store.js"
 * @import {Tools} from "../chat-settings/tools.js"
 *
 * @typedef {object} Composer
 * @property {string | null} sessionId
 * @property {(frame: object) => void} send
 * @property {(text: string) => {toolsSettings: Tools}} options what it would send with a message
 *
 * @typedef {object} Setters
 * @property {(mode: string) => void} setMode
 * @property {(selection: object) => void} setSelection
 * @property {(preferences: object) => void} takePreferences
 */

/** Settings saves an edit half a second after it is made, and a new tab gets the saved lists late. */
const COMPARE_MS = 1000;

/** @type {Partial<Setters>} */
const upstream = {};
/** @type {Composer | undefined} */
let composer;
/** What the server last said. @type {import("./rows.js").Known | undefined} */
let known;
let isComparisonDue = false;

renderers.set("setting", ({ content }) => row({ tone: "done", text: content }));
renderers.set("own-tools", ({ content, kit }) =>
  row({
    tone: "warn",
    text: content,
    details: { label: "What would change", text: kit.changes },
    action: { label: "Use those of Settings", onClick: takeToolsOfSettings },
  }),
);

function takeToolsOfSettings() {
  composer?.send({ type: "kit.settings", sessionId: composer.sessionId, tools: composer.options("").toolsSettings });
}

/** @param {Partial<Setters>} setters */
export function connect(setters) {
  Object.assign(upstream, setters);
}

/** Runs after every render, and with nothing when the composer goes. @param {Composer} [current] */
export function onComposer(current) {
  composer = current;
  showRows();
}

function showRows() {
  if (!known || known.sessionId !== composer?.sessionId) return;
  showChanges(known);
  if (isComparisonDue) return;
  isComparisonDue = true;
  setTimeout(() => {
    isComparisonDue = false;
    if (known && known.sessionId === composer?.sessionId) showOwnTools(known, composer.options("").toolsSettings);
  }, COMPARE_MS);
}

/** @param {string} mode */
export function choseMode(mode) {
  choose(composer?.sessionId, mode);
}

/** A choice of a mode goes ahead of a message, and again with each new connection. @param {{type: string}} frame */
export function onSend(frame) {
  if (frame.type.startsWith("chat.")) sendChoices();
  return frame;
}

/**
 * Wraps the setter behind the lists in Settings.
 * @param {(tools: Tools) => void} set @param {Tools} before @param {string} provider
 */
export function toolsSetter(set, before, provider) {
  return (/** @type {Tools} */ after) => {
    set(after);
    const edit = { sessionId: composer?.sessionId, provider, before, after };
    postSignedIn("/api/kit/tool-edits", edit).catch((error) => console.error("[kit] no chat was told:", error));
  };
}

/** Upstream reads the lists once. A tab would start chats with old ones, and save those over the new. */
export async function refreshTools() {
  if (!upstream.takePreferences) return;
  const response = await fetchSignedIn("/api/user/preferences").catch(() => undefined);
  if (!response?.ok) return; // the next connection asks again
  const lists = Object.entries((await response.json()).preferences).filter(([key]) => key.endsWith("Permissions"));
  upstream.takePreferences(Object.fromEntries(lists));
  showRows();
}

/**
 * @param {boolean} handled
 * @param {{kind: string, sessionId: string, kitChat?: Chat, kitSaved?: true, answers?: string}} frame
 * @param {Upstream.Store} store
 */
export function onFrame(handled, { kind, sessionId, kitChat: chat, kitSaved, answers }, store) {
  if (kitSaved || kind === "websocket_reconnected") void refreshTools();
  if (!chat) return handled;
  const hasChoice = isAwaited(sessionId, answers);
  if (sessionId !== composer?.sessionId) return handled;
  if (!known) {
    sendChoicesBy((frame) => composer?.send(frame));
    sendChoices();
  }
  known = { sessionId, chat, store };
  if (!hasChoice) showMode(sessionId, chat);
  const { model, effort = null } = chat.settings;
  if (model) upstream.setSelection?.({ provider: chat.provider, sessionId, model, effort });
  showRows();
  return handled;
}

/** @param {string} sessionId @param {Chat} chat */
function showMode(sessionId, { settings, hasHistory }) {
  // Upstream reads this key whenever the chat is opened, and without it takes the mode of the device's last chat.
  const key = `permissionMode-${sessionId}`;
  const mode = settings.permissionMode ?? localStorage.getItem(key) ?? (hasHistory && "default");
  if (!mode) return;
  localStorage.setItem(key, mode);
  upstream.setMode?.(mode);
}
