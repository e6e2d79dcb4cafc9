// A message on its way to the model, and its forms: for the CLI and for the chat.

import { upstream } from "./conversations.js";

/** @import {Conversation} from "./conversation.js" */

/**
 * What the user sent. An edit has the id of the message that it replaces.
 * @typedef {{id: string, sessionId: string, text: string, attachments: Upstream.Attachment[], anchorId?: string}} Typed
 * @typedef {Typed & {reason: string, timestamp: string}} Returned
 *
 * Upstream's writer, or the one that stands for a steer or for a process.
 * @typedef {Upstream.Writer & {watcher?: Watcher, claude?: import("./claude-process.js").ClaudeProcess}} Writer
 *
 * @typedef {object} Message
 * @property {string} id The CLI records the message under this uuid.
 * @property {string} sessionId
 * @property {string} text
 * @property {Upstream.Attachment[]} attachments
 * @property {string} [anchorId] The message that it replaces, if it is an edit.
 * @property {number} sentAt
 * @property {Upstream.Options} options
 * @property {Upstream.Context} context
 * @property {Upstream.Socket} [sender]
 * @property {boolean} needsNewProcess
 * @property {(writer: object) => Promise<void>} runLoop Runs upstream's loop for a new process.
 * @property {Watcher} [watcher]
 * @property {Claude.Row & {uuid: string}} [frame] What the CLI is given, once built.
 * @property {string} [returnedFor] Why it came back, if it did.
 *
 * @typedef {object} Watcher Follows a message that no bubble stands for yet.
 * @property {(chat: Conversation, message: Message) => void} pending
 * @property {(chat: Conversation, messages: Message[], midTurn: boolean) => void} taken
 * @property {(chat: Conversation, message: Message) => void} returned
 */

/** Those of a message's options that are its chat's. @param {Upstream.Settings} options */
export function settingsIn({ permissionMode, toolsSettings, skipPermissions, model, effort }) {
  return { permissionMode, toolsSettings, skipPermissions, model, effort };
}

/** @param {Message} message */
export async function frameFor({ id, text, options }) {
  const [frame] = await upstream.buildPromptMessages(text, options.images, options.files, options.cwd);
  return { ...frame, uuid: id };
}

/**
 * Builds what upstream would start a new process with.
 * @param {Upstream.Settings} settings @param {string} sessionId @param {Upstream.Context} context
 */
export async function forTheSDK(settings, sessionId, context) {
  const [model, effortModels] = await Promise.all([
    context.resolveResumeModel(sessionId, settings.model),
    context.getProviderModels().catch(() => undefined),
  ]);
  return upstream.mapCliOptionsToSDK({ ...settings, model: model || settings.model, effortModels });
}

/** @param {string | object[]} content @returns {object[]} */
const asBlocks = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

/**
 * Draws messages that were taken together as history will, under the same id, so that the browser shows them once.
 * The CLI records them as one, under the last one's id.
 * @param {Message[]} messages
 * @param {number} latestRowAt the time on the row that they follow
 */
export function asInHistory(messages, latestRowAt) {
  const { frame, context, sentAt } = messages[messages.length - 1];
  const contents = messages.map((message) => message.frame?.message?.content ?? "");
  /** @type {string | object[]} */
  const content = contents.every((part) => typeof part === "string") ? contents.join("\n") : contents.flatMap(asBlocks);
  // Not the present time: a command's output can be older than that by now.
  const timestamp = new Date(Math.max(sentAt, latestRowAt)).toISOString();
  return context.normalizeMessage({ ...frame, message: { role: "user", content }, timestamp });
}
