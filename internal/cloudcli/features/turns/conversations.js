// What the features that build on turns may use of it.

import { EventEmitter } from "node:events";

/** @import {Message, Returned, Typed} from "./message.js" */

/** The chats that have a process or a run. @type {Map<string, import("./conversation.js").Conversation>} */
export const conversations = new Map();

/** The parts of CloudCLI that the seams have handed over. */
export const upstream = /** @type {Upstream.Scope} */ ({});

/**
 * @typedef {object} Events
 * @property {[message: Message]} sent It has reached its conversation
 * @property {[messages: {id: string}[]]} settled They are in the transcript, or need not be
 * @property {[message: Returned]} returned The model never had it
 * @property {[socket: Upstream.Socket, message: Omit<Typed, "id">, reason: string]} refused It never reached its conversation
 * @property {[socket: Upstream.Socket, sessionIds: string[]]} subscribed A tab has opened these chats
 * @property {[sessionId: string, mode: string]} mode The process has taken another permission mode by itself
 * @property {[]} deleted Some chats are gone
 */

/** @type {EventEmitter<Events>} */
export const conversationEvents = new EventEmitter();

/**
 * Where a message came from, what it replaces, and how to say that it has reached its conversation, or why not.
 * @typedef {{socket: Upstream.Socket, anchorId?: string, arrive: () => void, refusal: string}} Origin
 * @typedef {Upstream.Options & {[ORIGIN]?: Origin}} Options
 */

/** The key under which that rides on a message's options. */
export const ORIGIN = Symbol("origin");
