// The rows about a chat's settings. The page draws them again after every render, so they change only when they must.

import { inWords, restricts, toolChanges } from "../chat-settings/tools.js";
import { replaceRows } from "../shared/session-store.js";

/**
 * @import {Chat} from "../chat-settings/store.js"
 * @import {Tools} from "../chat-settings/tools.js"
 * @typedef {{sessionId: string, chat: Chat, store: Upstream.Store}} Known
 */

/**
 * Leaves out the changes from before the part of the history that is loaded: upstream keeps its place by the first row.
 * @param {Known} known
 */
export function showChanges({ sessionId, chat, store }) {
  const slot = store.getSessionSlot(sessionId);
  if (slot?.status === "loading") return;
  const since = (slot?.hasMore && slot.serverMessages[0]?.timestamp) || "";
  const notices = chat.notices.filter(({ timestamp }) => timestamp > since);
  const isNotice = (/** @type {Upstream.Frame} */ row) => row.kit?.type === "setting";
  const shown = slot?.realtimeMessages.filter(isNotice) ?? [];
  if (notices.map(({ id, text }) => id + text).join() === shown.map(({ id, content }) => id + content).join()) return;
  replaceRows(store, sessionId, isNotice);
  for (const { id, text, timestamp } of notices) {
    store.appendRealtime(sessionId, { ...kitRow(chat, text, { type: "setting" }), id, timestamp });
  }
}

/**
 * Settings shows the lists for new chats, so a row has to show where this chat's differ.
 * It is not needed for a tool that only Settings allows: the chat asks, and the answer can be remembered.
 * @param {Known} known @param {Tools} inSettings
 */
export function showOwnTools({ sessionId, chat, store }, inSettings) {
  const differences = toolChanges(chat.settings.toolsSettings ?? inSettings, inSettings);
  const matters = differences.some((change) => restricts(change) || !change.list.startsWith("allowed"));
  const changes = matters ? differences.map(inWords).join("\n") : "";
  const isOwnRow = (/** @type {Upstream.Frame} */ row) => row.kit?.type === "own-tools";
  if (changes === (store.getSessionSlot(sessionId)?.realtimeMessages.find(isOwnRow)?.kit?.changes ?? "")) return;
  const row = kitRow(chat, "This chat's tool permissions differ from those in Settings", {
    type: "own-tools",
    changes,
  });
  replaceRows(
    store,
    sessionId,
    isOwnRow,
    changes ? { ...row, id: "kit-own-tools", timestamp: new Date().toISOString() } : undefined,
  );
}

/** @param {Chat} chat @param {string} content @param {object} kit */
function kitRow({ provider }, content, kit) {
  return { kind: "text", role: "assistant", provider, content, kit };
}
