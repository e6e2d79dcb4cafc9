import { inWords, toolChanges } from "../chat-settings/tools.js";
import { renderers, row } from "../rows/row.js";
import { replaceRows } from "../shared/session-store.js";
import { postSignedIn } from "../shared/signed-in.js";

/**
 * @import {Chat} from "../chat-settings/store.js"
 * @import {Tools} from "../chat-settings/tools.js"
 * @import {Store} from "../shared/session-store.js"
 *
 * @typedef {object} Composer
 * @property {string | null} sessionId
 * @property {(frame: object) => void} send
 * @property {(text: string) => {toolsSettings: Tools}} options what it would send with a message
 */

/** Settings saves an edit half a second after it is made, and a new tab gets the saved lists late. */
const COMPARE_MS = 1000;

/** @type {{setMode: (mode: string) => void, setSelection: (selection: object) => void} | undefined} */
let upstream;
/** @type {Composer | undefined} */
let composer;
/** What the server last said. @type {{sessionId: string, chat: Chat, store: Store} | undefined} */
let known;
/** The id of this tab's last choice of a mode, until the server has answered it. @type {string | undefined} */
let awaited;
let isComparisonDue = false;

renderers.set("setting", ({ content }) => row({ tone: "done", text: content }));
renderers.set("own-tools", ({ content, kit }) =>
  row({
    tone: "warn",
    text: content,
    details: { label: "What would change", text: kit.changes },
    action: { label: "Use those of Settings", onClick: () => ask({ tools: composer?.options("").toolsSettings }) },
  }),
);

/** @param {typeof upstream} setters */
export function connect(setters) {
  upstream = setters;
}

/** Runs after every render, and with nothing when the composer goes. @param {Composer} [current] */
export function onComposer(current) {
  composer = current;
  compareToolsSoon();
}

/** @param {object} request */
function ask(request) {
  composer?.send({ type: "kit.settings", sessionId: composer.sessionId, ...request });
}

/** @param {string} mode */
export function choseMode(mode) {
  // A server without the feature has said nothing yet, and would answer with an error.
  if (!composer?.sessionId || !known) return;
  awaited = String(Math.random());
  ask({ id: awaited, mode });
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

/**
 * @param {boolean} handled
 * @param {{kind: string, sessionId: string, kitChat?: Chat, answers?: string}} frame
 * @param {Store} store
 */
export function onFrame(handled, { kind, sessionId, kitChat: chat, answers }, store) {
  // A choice that was made with no connection is never answered.
  if (answers === awaited || kind === "chat_subscribed") awaited = undefined;
  if (!chat || sessionId !== composer?.sessionId) return handled;
  known = { sessionId, chat, store };
  if (!awaited) showMode(sessionId, chat);
  const { model, effort = null } = chat.settings;
  if (model) upstream?.setSelection({ provider: chat.provider, sessionId, model, effort });

  replaceRows(store, sessionId, (old) => old.kit?.type === "setting");
  for (const { id, text, timestamp } of chat.notices) {
    store.appendRealtime(sessionId, { ...kitRow(chat, text, { type: "setting" }), id, timestamp });
  }
  compareToolsSoon();
  return handled;
}

/** @param {string} sessionId @param {Chat} chat */
function showMode(sessionId, { settings, hasHistory }) {
  // Upstream reads this key whenever the chat is opened, and without it takes the mode of the device's last chat.
  const key = `permissionMode-${sessionId}`;
  const mode = settings.permissionMode ?? localStorage.getItem(key) ?? (hasHistory && "default");
  if (!mode) return;
  localStorage.setItem(key, mode);
  upstream?.setMode(mode);
}

function compareToolsSoon() {
  if (isComparisonDue) return;
  isComparisonDue = true;
  setTimeout(() => {
    isComparisonDue = false;
    compareTools();
  }, COMPARE_MS);
}

/** Settings shows the lists for new chats, so a row has to show this chat's where they differ. */
function compareTools() {
  const own = known?.chat.settings.toolsSettings;
  if (!known || !own || known.sessionId !== composer?.sessionId) return;
  const { sessionId, chat, store } = known;
  const changes = toolChanges(own, composer.options("").toolsSettings).map(inWords).join("\n");
  const isOwnRow = (/** @type {any} */ other) => other.kit?.type === "own-tools";
  if (changes === (store.getSessionSlot(sessionId)?.realtimeMessages.find(isOwnRow)?.kit.changes ?? "")) return;
  const text = "This chat's tool permissions differ from those in Settings";
  const shown = {
    ...kitRow(chat, text, { type: "own-tools", changes }),
    id: "kit-own-tools",
    timestamp: new Date().toISOString(),
  };
  replaceRows(store, sessionId, isOwnRow, changes ? shown : undefined);
}

/** @param {Chat} chat @param {string} content @param {object} kit */
function kitRow({ provider }, content, kit) {
  return { kind: "text", role: "assistant", provider, content, kit };
}
