// A message on its way to the model, and its forms: for the CLI and for the chat.

/** @import {Conversation} from "./conversation.js" */

/**
 * @typedef {object} Message
 * @property {string} id The CLI records the message under this uuid.
 * @property {string} sessionId
 * @property {string} text
 * @property {import("./kept.js").Attachment[]} attachments
 * @property {string} [anchorId] The message that it replaces, if it is an edit.
 * @property {number} sentAt
 * @property {any} options Upstream's run options.
 * @property {any} context Upstream's provider lookups.
 * @property {any} sender The socket that sent it, if any.
 * @property {boolean} needsNewProcess
 * @property {(writer: object) => Promise<void>} runLoop Runs upstream's loop for a new process.
 * @property {Watcher} [watcher]
 * @property {any} [frame] What the CLI is given, once built.
 * @property {string} [returnedFor] Why it came back, if it did.
 *
 * @typedef {object} Watcher Follows a message that no bubble stands for yet.
 * @property {(chat: Conversation, message: Message) => void} pending
 * @property {(chat: Conversation, messages: Message[], midTurn: boolean) => void} taken
 * @property {(chat: Conversation, message: Message) => void} returned
 */

/** Those of a message's options that are its chat's. @param {any} options */
export function settingsIn({ permissionMode, toolsSettings, skipPermissions, model, effort }) {
  return { permissionMode, toolsSettings, skipPermissions, model, effort };
}

/** @param {Message} message @param {any} upstream */
export async function frameFor({ id, text, options }, upstream) {
  const [frame] = await upstream.buildPromptMessages(text, options.images, options.files, options.cwd);
  return { ...frame, uuid: id };
}

/**
 * Builds what upstream would start a new process with.
 * @param {any} settings as in a message's options
 * @param {{sessionId: string, context: any, upstream: any}} chat
 * @returns {Promise<import("./live-settings.js").Settings>}
 */
export async function forTheSDK(settings, { sessionId, context, upstream }) {
  const [model, effortModels] = await Promise.all([
    context.resolveResumeModel(sessionId, settings.model),
    context.getProviderModels().catch(() => undefined),
  ]);
  return upstream.mapCliOptionsToSDK({ ...settings, model: model || settings.model, effortModels });
}

/**
 * Draws messages that were taken together as history will, under the same id, so that the browser shows them once.
 * The CLI records them as one, under the last one's id.
 * @param {Message[]} messages
 * @param {number} latestRowAt the time on the row that they follow
 * @returns {object[]}
 */
export function asInHistory(messages, latestRowAt) {
  const { frame, context, sentAt } = messages[messages.length - 1];
  const contents = messages.map((message) => message.frame.message.content);
  const content = contents.every((part) => typeof part === "string")
    ? contents.join("\n")
    : contents.flatMap((part) => (typeof part === "string" ? { type: "text", text: part } : part));
  // Not the present time: a command's output can be older than that by now.
  const timestamp = new Date(Math.max(sentAt, latestRowAt)).toISOString();
  return context.normalizeMessage({ ...frame, message: { role: "user", content }, timestamp });
}
