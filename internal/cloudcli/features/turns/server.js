// Sends every Claude chat message, Stop and subscription through that chat's Conversation.

import { randomUUID } from "node:crypto";
import path from "node:path";
import { deliberate } from "../shared/hooks.js";
import { Conversation } from "./conversation.js";
import { conversations } from "./conversations.js";
import { databaseId } from "./database-id.js";
import { KeptMessages } from "./kept.js";
import { recoverAtStart, releaseDeleted } from "./recovery.js";
import { Returns } from "./returns.js";
import { STOP_COMMAND } from "./rows.js";
import { noteOnShow } from "./tabs.js";

/** @import {Next} from "../shared/hooks.js" */

/** Rides on a message's options: the socket that sent it, what it replaces, and how to say that it has reached its conversation, or why not. */
const ORIGIN = Symbol("origin");
const MESSAGE_TYPES = ["chat.send", "chat.edit-send"];

/** Messages between the socket and their conversation. @type {Set<{sessionId: unknown, settled: Promise<void>}>} */
const underWay = new Set();
/** Upstream's chatRunRegistry, sessionsDb and getConnection. @type {Record<string, any>} */
const upstream = {};
const kept = new KeptMessages(() => path.join(String(process.env.CLOUDCLI_KIT_DATA), "unsent", databaseId()));
const returns = new Returns(kept);
/** Settles once what the last server left behind is accounted for. @type {Promise<void> | undefined} */
let recovered;

/** @param {object} parts */
export function connect(parts) {
  Object.assign(upstream, parts);
}

/** Runs once, as the server starts. */
export function start() {
  recovered = recoverAtStart(upstream, kept).catch((error) => console.error("[kit] turns: recovery failed:", error));
  process.on("exit", () => {
    for (const conversation of conversations.values()) conversation.shutDown();
  });
}

/**
 * Wraps the handling of every frame from a tab.
 * @param {Next} next @param {any} socket @param {any} data
 */
export async function admit(next, socket, data) {
  await recovered;
  const { type, sessionId } = data;
  if (type === "kit.restored") return kept.release(data.ids.map((/** @type {string} */ id) => ({ id })));
  if (type === "kit.unreceived") {
    const isNews = returns.receive(socket, data.message.id);
    return isNews && returns.giveBack(socket, data.message, "Not sent: the connection was lost");
  }
  // A message that was given up for lost can still turn up on the old connection.
  if (data.receipt && !returns.receive(socket, data.receipt)) return;
  if (!MESSAGE_TYPES.includes(type) || upstream.sessionsDb.getSessionById(String(sessionId))?.provider !== "claude") {
    return next(socket, data);
  }
  if (data.content?.trim?.() === STOP_COMMAND && (await stopChat(socket, sessionId))) return;
  // The user has seen what came back, and gone on. CloudCLI's own page says so in no other way.
  returns.dropAll(sessionId);
  conversations.get(sessionId)?.tabs.add(socket);
  return track(next, socket, data);
}

/**
 * Follows a message as far as its conversation, so that a Stop cannot overtake it and a refusal cannot lose it.
 * @param {Next} next @param {any} socket @param {any} data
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
    if (underWay.has(entry)) returns.giveBack(socket, message, `Not sent: ${origin.refusal}`);
    arrive();
  }
}

/**
 * Wraps queryClaudeSDK. Callers that are no chat, such as the agent API, get upstream's.
 * @param {Next} next @param {string} text @param {any} options @param {any} writer @param {unknown} context
 */
export async function run(next, text, options, writer, context) {
  const sessionId = options?.sessionId;
  refuseIfElsewhere(sessionId, options?.[ORIGIN]);
  if (!writer.watcher && upstream.chatRunRegistry.getRun(sessionId)?.writer !== writer) {
    if (sessionId) refuseIfInUse(sessionId);
    return next(text, options, writer, context);
  }

  const conversation =
    conversations.get(sessionId) ??
    new Conversation(sessionId, { ...next.scope, ...upstream }, kept, () => conversations.delete(sessionId));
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
 * Servers that share a database share their chats, but not their processes.
 * @param {string} sessionId @param {{refusal: string}} [origin]
 */
function refuseIfElsewhere(sessionId, origin) {
  const server = kept.otherServerOf(sessionId);
  if (!server) return;
  const reason = `another CloudCLI server (pid ${server}) has Claude Code running in this chat. Stop it there, or let it finish`;
  if (origin) origin.refusal = reason;
  throw deliberate(new Error(reason));
}

/**
 * Wraps a writer's sending. Upstream's listeners last for one run, and a chat's for as long as its process.
 * @param {Next} next @param {{sessionId: string}} frame
 */
export function forward(next, frame) {
  const conversation = conversations.get(frame.sessionId);
  return conversation ? conversation.tabs.broadcast(frame) : next(frame);
}

/**
 * Picks the function that starts the CLI.
 * @param {(params: object) => unknown} query @param {any} writer
 */
export function queryFor(query, writer) {
  return writer.claude ? (/** @type {any} */ { options }) => writer.claude.start(query, options) : query;
}

/**
 * Keeps upstream's loop from completing runs and holding input, which the state machine does.
 * @param {boolean} upstreamsValue @param {any} writer
 */
export function turnIsSettled(upstreamsValue, writer) {
  return Boolean(writer.claude) || upstreamsValue;
}

/** @param {boolean} startsWork @param {any} writer */
export function needsUpstreamsHold(startsWork, writer) {
  return !writer.claude && startsWork;
}

/**
 * Wraps the handler of chat.abort.
 * @param {Next} next @param {any} socket @param {any} data @param {unknown} dependencies
 */
export async function stop(next, socket, data, dependencies) {
  if (!(await stopChat(socket, data.sessionId))) await next(socket, data, dependencies);
}

/** Says whether there was anything to stop. @param {any} socket @param {string} sessionId */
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
 * Wraps the deleting and archiving of a session, after which nothing would show its wait or offer to stop it.
 * @param {Next} next @param {string} sessionId @param {{force?: boolean}} [options]
 */
export function remove(next, sessionId, options) {
  return removeChats([sessionId], options?.force, () => next(sessionId, options));
}

/**
 * Wraps the same for a project, whose sessions go with it.
 * @param {Next} next @param {string} projectId @param {boolean} force
 */
export function removeProject(next, projectId, force) {
  const project = next.scope.projectsDb.getProjectById(projectId);
  const sessions = project ? upstream.sessionsDb.getSessionsByProjectPathIncludingArchived(project.project_path) : [];
  const sessionIds = sessions.map((/** @type {any} */ session) => session.session_id);
  return removeChats(sessionIds, force, () => next(projectId, force));
}

/** @param {string[]} sessionIds @param {boolean | undefined} forGood @param {() => Promise<unknown>} remove */
async function removeChats(sessionIds, forGood, remove) {
  const toStop = sessionIds.filter((id) => forGood || !upstream.chatRunRegistry.isProcessing(id));
  await Promise.all(toStop.map((id) => conversations.get(id)?.end()));
  const removed = await remove();
  releaseDeleted(upstream, kept);
  return removed;
}

/**
 * Wraps the handler of chat.subscribe.
 * @param {Next} next @param {any} socket @param {any} data @param {unknown} dependencies
 */
export function subscribe(next, socket, data, dependencies) {
  next(socket, data, dependencies);
  /** @type {string[]} */
  const sessionIds = Array.from(data.sessions ?? [], (target) => String(target?.sessionId));
  noteOnShow(socket, sessionIds);
  for (const sessionId of sessionIds) {
    conversations.get(sessionId)?.tabs.subscribe(socket);
    returns.offerAll(socket, sessionId);
  }
}

/**
 * Wraps normalizeMessage. The CLI words an API error as something the assistant said.
 * @param {Next} next @param {any} row a live frame or a transcript row @param {string} sessionId
 */
export function markAPIError(next, row, sessionId) {
  const messages = next(row, sessionId);
  if (row?.type !== "assistant" || !row.error || row.parent_tool_use_id) return messages;
  return messages.map((/** @type {any} */ message) =>
    message.kind === "text" ? { ...message, kind: "error" } : message,
  );
}
