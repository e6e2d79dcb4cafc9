// Keeps what turns says of each message, and offers a returned one to every tab that opens its chat.

import { randomUUID } from "node:crypto";
import path from "node:path";
import { databaseId } from "../shared/database-id.js";
import { conversationEvents, upstream } from "../turns/conversations.js";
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
/** The receipts of messages that have arrived and are not yet on disk. @type {Set<string>} */
const owed = new Set();
/** The key under which a message's options carry the way to give its receipt. */
const CONFIRM = Symbol("confirm");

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
      /** @type {{[CONFIRM]?: () => void}} */ (message.options)[CONFIRM]?.();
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
  const isLost = data.type === "kit.unreceived";
  const id = isLost ? data.message.id : data.receipt;
  if (!id) return next(socket, data);
  // A message that was given up for lost can still turn up on the old connection.
  if (owed.has(id) || kept.hasReceipt(id)) return sendReceipt(socket, id);

  // The tab keeps the message until it has the receipt, so that waits until the server keeps it.
  owed.add(id);
  const confirm = () => {
    if (!owed.delete(id)) return;
    kept.noteReceipt(id);
    sendReceipt(socket, id);
  };
  try {
    if (isLost) return giveBack(socket, data.message, "Not sent: the connection was lost");
    return await next(socket, { ...data, options: { ...data.options, [CONFIRM]: confirm } });
  } finally {
    confirm();
  }
}

/** @param {Upstream.Socket} socket @param {string} id */
function sendReceipt(socket, id) {
  socket.send(JSON.stringify({ kind: "status", received: id }));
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
