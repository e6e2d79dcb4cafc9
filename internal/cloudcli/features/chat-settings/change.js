// The one way in which a chat's settings change: they are stored, shown in every tab, and given to its process.

import { randomUUID } from "node:crypto";
import { conversations } from "../turns/conversations.js";
import { tabsShowing } from "../turns/tabs.js";
import { readChat, writeChat } from "./store.js";
import { inWords, toolChanges } from "./tools.js";

/** @import {Settings} from "./store.js" */

/** @type {Record<string, string>} */
const MODES = {
  default: "Default Mode",
  auto: "Auto Mode",
  acceptEdits: "Accept Edits",
  bypassPermissions: "Bypass Permissions",
  plan: "Plan Mode",
};
const NAMES = { permissionMode: "Mode", model: "Model", effort: "Effort" };
const NOTICES_KEPT = 20;

/** In words, how a setting differs; "" if it does not. @param {keyof Settings} setting @param {Settings} before @param {Settings} after */
function difference(setting, before, after) {
  if (setting === "toolsSettings") {
    const changes = toolChanges(before.toolsSettings ?? {}, after.toolsSettings ?? {});
    return changes.length > 0 ? `Tools changed: ${changes.map(inWords).join(", ")}` : "";
  }
  const value = after[setting] ?? "";
  const name = setting === "permissionMode" ? (MODES[value] ?? value) : value;
  return value === before[setting] ? "" : `${NAMES[setting]} changed to ${name}`;
}

/**
 * @param {string} sessionId
 * @param {keyof Settings} setting
 * @param {Settings[keyof Settings]} value
 * @param {{cause?: string, quietly?: boolean}} [how] quietly is for a change that the chat shows already
 */
export function change(sessionId, setting, value, { cause, quietly } = {}) {
  const chat = readChat(sessionId);
  if (!chat) return;
  const settings = { ...chat.settings, [setting]: value };
  const changed = difference(setting, chat.settings, settings);
  if (!changed) return;
  chat.settings = settings;

  const text = [changed, cause].filter(Boolean).join(" · ");
  const notice = { id: randomUUID(), setting, text, timestamp: new Date().toISOString() };
  if (!quietly) chat.notices = [...chat.notices, notice].slice(-NOTICES_KEPT);
  writeChat(sessionId, chat);
  announce(sessionId);

  conversations
    .get(sessionId)
    ?.reconfigure(asOptions(chat.settings))
    .then((refused) => refused.includes(setting) && markDelayed(sessionId, notice.id))
    .catch((error) => console.error("[kit] chat-settings:", error));
}

/** @param {string} sessionId @param {string} id the notice's */
function markDelayed(sessionId, id) {
  const chat = readChat(sessionId);
  const notice = chat?.notices.find((other) => other.id === id);
  if (!chat || !notice) return;
  notice.text += " · applies once Claude has finished, or after Stop";
  writeChat(sessionId, chat);
  announce(sessionId);
}

/** The settings that are known, as a message's options hold them. @param {Settings} settings */
export function asOptions(settings) {
  const skipPermissions = settings.toolsSettings && Boolean(settings.toolsSettings.skipPermissions);
  return Object.fromEntries(
    Object.entries({ ...settings, skipPermissions }).filter(([, value]) => value !== undefined),
  );
}

/**
 * Tells tabs a chat's settings, with the rows about their changes.
 * @param {string} sessionId @param {{tabs?: Upstream.Socket[], answers?: string}} [options] answers is the id of a tab's request
 */
export function announce(sessionId, { tabs = tabsShowing(sessionId), answers } = {}) {
  const chat = tabs.length > 0 && readChat(sessionId);
  if (!chat) return;
  // Upstream ignores a status with no text.
  const frame = JSON.stringify({ kind: "status", sessionId, kitChat: chat, answers });
  for (const tab of tabs) tab.send(frame);
}
