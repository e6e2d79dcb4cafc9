// The chats that have a process or a run, for the other features too.

import { EventEmitter } from "node:events";

/** @type {Map<string, import("./conversation.js").Conversation>} */
export const conversations = new Map();

/** "mode" is a permission mode that a chat's process has taken by itself. @type {EventEmitter<{mode: [sessionId: string, mode: string]}>} */
export const conversationEvents = new EventEmitter();
