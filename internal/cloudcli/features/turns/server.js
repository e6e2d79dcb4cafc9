// Sends every Claude chat message, Stop and subscription through that chat's Conversation.

import { randomUUID } from "node:crypto";
import { deliberate } from "../shared/hooks.js";
import { Conversation } from "./conversation.js";
import { conversationEvents, conversations, ORIGIN, upstream } from "./conversations.js";
import { killOrphans } from "./process-tree.js";
import { STOP_COMMAND } from "./rows.js";
import { noteOnShow } from "./tabs.js";

/**
 * @import {Next} from "../shared/hooks.js"
 * @import {Options} from "./conversations.js"
 * @import {Writer} from "./message.js"
 */

const MESSAGE_TYPES = ["chat.send", "chat.edit-send"];

/** Messages between the socket and their conversation. @type {Set<{sessionId: unknown, settled: Promise<void>}>} */
const underWay = new Set();

/** @param {Partial<Upstream.Scope>} parts */
export function connect(parts) {
  Object.assign(upstream, parts);
}

/** Runs once, as the server starts. */
export function start() {
  void killOrphans();
  process.on("exit", () => {
    for (const conversation of conversations.values()) conversation.shutDown();
  });
}

/**
 * Wraps the handling of every frame from a tab.
 * @param {Next} next @param {Upstream.Socket} socket @param {Upstream.Request} data
 */
export async function admit(next, socket, data) {
  await killOrphans();
  const { type, sessionId } = data;
  if (!MESSAGE_TYPES.includes(type) || upstream.sessionsDb.getSessionById(String(sessionId))?.provider !== "claude") {
    return next(socket, data);
  }
  if (data.content?.trim?.() === STOP_COMMAND && (await stopChat(socket, sessionId))) return;
  conversations.get(sessionId)?.tabs.add(socket);
  return track(next, socket, data);
}

/**
 * Follows a message as far as its conversation, so that a Stop cannot overtake it and a refusal cannot lose it.
 * @param {Next} next @param {Upstream.Socket} socket @param {Upstream.Request} data
 */
async function track(next, socket, data) {
  const { sessionId, content: text = "", anchorId, options } = data;
  let settle = () => {};
  const entry = { sessionId, settled: new Promise((resolve) => (settle = () => resolve(undefined))) };
  const arrive = () => {
    underWay.delete(entry);
    settle();
  };
  const origin = { socket, anchorId, arrive, refusal: "CloudCLI refused it" };
  underWay.add(entry);
  try {
    return await next(socket, { ...data, options: { ...options, [ORIGIN]: origin } });
  } finally {
    const message = { sessionId, text, anchorId, attachments: options?.attachments ?? [] };
    if (underWay.has(entry)) conversationEvents.emit("refused", socket, message, `Not sent: ${origin.refusal}`);
    arrive();
  }
}

/**
 * Wraps queryClaudeSDK. Callers that are no chat, such as the agent API, get upstream's.
 * @param {Next<Promise<void>>} next @param {string} text @param {Options} options @param {Writer} writer @param {Upstream.Context} context
 */
export async function run(next, text, options, writer, context) {
  const sessionId = options?.sessionId;
  if (!writer.watcher && upstream.chatRunRegistry.getRun(sessionId)?.writer !== writer) {
    if (sessionId) refuseIfInUse(sessionId);
    return next(text, options, writer, context);
  }

  connect(next.scope);
  const conversation =
    conversations.get(sessionId) ?? new Conversation(sessionId, () => conversations.delete(sessionId));
  conversations.set(sessionId, conversation);
  options[ORIGIN]?.arrive();
  /** @type {import("./message.js").Message} */
  const message = {
    id: randomUUID(),
    sessionId,
    text,
    attachments: options.attachments ?? [],
    anchorId: options[ORIGIN]?.anchorId,
    sentAt: Date.now(),
    options,
    context,
    sender: options[ORIGIN]?.socket,
    watcher: writer.watcher,
    // Only a new process can resume from an earlier point.
    needsNewProcess: Boolean(options.resumeAnchorId || options.resumeFromScratch),
    runLoop: (loopWriter) => next(text, options, loopWriter, context),
  };
  await conversation.send(message);
  // A scheduled message has no composer to go back to, so its schedule must say that it failed.
  if (message.returnedFor && !message.sender) throw deliberate(new Error(message.returnedFor));
}

/**
 * A second process on one session would fork its transcript.
 * @param {string} id the chat's or the CLI's
 */
function refuseIfInUse(id) {
  const sessionId = upstream.sessionsDb.getSessionByProviderSessionId(id)?.session_id ?? id;
  if (!conversations.get(sessionId)?.inUse) return;
  throw deliberate(new Error("Claude Code is working or waiting in this session's chat. Let it finish, or stop it"));
}

/**
 * Wraps a writer's sending. Upstream's listeners last for one run, and a chat's for as long as its process.
 * @param {Next} next @param {Upstream.Frame} frame
 */
export function forward(next, frame) {
  const conversation = conversations.get(frame.sessionId);
  return conversation ? conversation.tabs.broadcast(frame) : next(frame);
}

/**
 * Picks the function that starts the CLI.
 * @param {Claude.StartQuery} query @param {Writer} writer
 */
export function queryFor(query, { claude }) {
  return claude ? (/** @type {{options: Claude.Options}} */ { options }) => claude.start(query, options) : query;
}

/**
 * Keeps upstream's loop from completing runs and holding input, which the state machine does.
 * @param {boolean} upstreamsValue @param {Writer} writer
 */
export function turnIsSettled(upstreamsValue, writer) {
  return Boolean(writer.claude) || upstreamsValue;
}

/** @param {boolean} startsWork @param {Writer} writer */
export function needsUpstreamsHold(startsWork, writer) {
  return !writer.claude && startsWork;
}

/**
 * Wraps the handler of chat.abort.
 * @param {Next} next @param {Upstream.Socket} socket @param {Upstream.Request} data @param {unknown} dependencies
 */
export async function stop(next, socket, data, dependencies) {
  if (!(await stopChat(socket, data.sessionId))) await next(socket, data, dependencies);
}

/** Says whether there was anything to stop. @param {Upstream.Socket} socket @param {string} sessionId */
async function stopChat(socket, sessionId) {
  await Promise.all([...underWay].filter((entry) => entry.sessionId === sessionId).map(({ settled }) => settled));
  return conversations.get(sessionId)?.stop(socket);
}

/**
 * Wraps abortClaudeSDKSession, which a scheduled message calls to make room for itself.
 * @param {Next} next @param {string} sessionId
 */
export function abort(next, sessionId) {
  return conversations.get(sessionId)?.stop() ?? next(sessionId);
}

/**
 * Wraps the handler of chat.subscribe.
 * @param {Next} next @param {Upstream.Socket} socket @param {Upstream.Request} data @param {unknown} dependencies
 */
export function subscribe(next, socket, data, dependencies) {
  next(socket, data, dependencies);
  const sessionIds = Array.from(data.sessions ?? [], (target) => String(target?.sessionId));
  noteOnShow(socket, sessionIds);
  for (const sessionId of sessionIds) conversations.get(sessionId)?.tabs.subscribe(socket);
  conversationEvents.emit("subscribed", socket, sessionIds);
}

/**
 * Wraps normalizeMessage. The CLI words an API error as something the assistant said.
 * @param {Next<Upstream.Frame[]>} next @param {Claude.Row | null} row @param {string} sessionId
 */
export function markAPIError(next, row, sessionId) {
  const messages = next(row, sessionId);
  if (row?.type !== "assistant" || !row.error || row.parent_tool_use_id) return messages;
  return messages.map((message) => (message.kind === "text" ? { ...message, kind: "error" } : message));
}
