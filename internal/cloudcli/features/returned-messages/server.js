// Keeps what turns says of each message, and offers a returned one to every tab that opens its chat.

import { randomUUID } from "node:crypto";
import path from "node:path";
import { databaseId } from "../shared/database-id.js";
import { deliberate } from "../shared/hooks.js";
import { conversationEvents, ORIGIN, upstream } from "../turns/conversations.js";
import { returnedRow } from "../turns/rows.js";
import { KeptMessages } from "./kept.js";
import { recover } from "./recovery.js";

/**
 * @import {Next} from "../shared/hooks.js"
 * @import {Returned, Typed} from "../turns/message.js"
 */

const kept = new KeptMessages(() => path.join(String(process.env.CLOUDCLI_KIT_DATA), "unsent", databaseId()));
/** Settles once what the last server left behind is accounted for. @type {Promise<void> | undefined} */
let recovered;

export function start() {
  // A session also goes when its transcript does, which no hook sees.
  recovered = recover(kept)
    .then(releaseDeleted)
    .catch((error) => console.error("[kit] returned-messages: recovery failed:", error));
  conversationEvents
    .on("sent", (message) => {
      // The user has seen what came back, and gone on. CloudCLI's own page says so in no other way.
      if (message.sender) kept.release(kept.returned(message.sessionId));
      kept.keep(message);
    })
    .on("settled", (messages) => kept.release(messages))
    .on("returned", (message) => kept.markReturned(message))
    .on("refused", giveBack)
    .on("deleted", releaseDeleted)
    .on("subscribed", (socket, sessionIds) => {
      for (const returned of sessionIds.flatMap((id) => kept.returned(id))) offer(socket, returned);
    });
}

function releaseDeleted() {
  kept.releaseSessions((id) => !upstream.sessionsDb.getSessionById(id));
}

/**
 * Wraps the handling of every frame from a tab, outside turns.
 * @param {Next} next
 * @param {Upstream.Socket} socket
 * @param {Upstream.Request & {receipt?: string, ids: string[], message: Typed}} data
 */
export async function admit(next, socket, data) {
  await recovered;
  if (data.type === "kit.restored") return kept.release(data.ids.map((id) => ({ id })));
  if (data.type === "kit.unreceived") {
    return receive(socket, data.message.id) && giveBack(socket, data.message, "Not sent: the connection was lost");
  }
  // A message that was given up for lost can still turn up on the old connection.
  if (!data.receipt || receive(socket, data.receipt)) return next(socket, data);
}

/**
 * Gives a tab its receipt, and says whether this is the first that is heard of the message.
 * @param {Upstream.Socket} socket @param {string} id
 */
function receive(socket, id) {
  const isNews = kept.noteReceipt(id);
  socket.send(JSON.stringify({ kind: "status", received: id }));
  return isNews;
}

/** @param {Upstream.Socket} socket @param {Omit<Typed, "id">} message @param {string} reason */
function giveBack(socket, message, reason) {
  const returned = { ...message, id: randomUUID(), reason, timestamp: new Date().toISOString() };
  kept.markReturned(returned);
  offer(socket, returned);
}

/** @param {Upstream.Socket} socket @param {Returned} returned */
function offer(socket, returned) {
  const { sessionId, text } = returned;
  socket.send(JSON.stringify({ ...returnedRow(returned), sessionId, provider: "claude", settles: [text], returned }));
}

/**
 * Wraps queryClaudeSDK. Servers that share a database share their chats and their kept messages, but not their processes.
 * @param {Next} next @param {string} text @param {import("../turns/conversations.js").Options} options @param {unknown[]} rest
 */
export function run(next, text, options, ...rest) {
  const server = kept.otherServerOf(options?.sessionId);
  if (!server) return next(text, options, ...rest);
  const reason = `another CloudCLI server (pid ${server}) has Claude Code running in this chat. Stop it there, or let it finish`;
  if (options[ORIGIN]) options[ORIGIN].refusal = reason;
  return Promise.reject(deliberate(new Error(reason)));
}
