// The server's side of giving a message back, where no conversation is there to do it.

import { randomUUID } from "node:crypto";
import { returnedRow } from "./rows.js";

/** @import {KeptMessages, Returned, Typed} from "./kept.js" */

export class Returns {
  /** The tabs' ids of the messages that have arrived, at earlier servers too. @type {Set<string> | undefined} */
  #arrived;
  #kept;

  /** @param {KeptMessages} kept */
  constructor(kept) {
    this.#kept = kept;
  }

  /**
   * Gives a tab its receipt, and says whether this is the first that is heard of the message.
   * @param {any} socket @param {string} id
   */
  receive(socket, id) {
    this.#arrived ??= new Set(this.#kept.receipts());
    const isNews = !this.#arrived.has(id);
    this.#arrived.add(id);
    if (isNews) this.#kept.noteReceipt(id);
    socket.send(JSON.stringify({ kind: "status", received: id }));
    return isNews;
  }

  /** @param {any} socket @param {Omit<Typed, "id">} message @param {string} reason */
  giveBack(socket, message, reason) {
    const returned = { ...message, id: randomUUID(), reason, timestamp: new Date().toISOString() };
    this.#kept.markReturned(returned);
    offer(socket, returned);
  }

  /** Offers a tab whatever no composer has confirmed yet. @param {any} socket @param {string} sessionId */
  offerAll(socket, sessionId) {
    for (const returned of this.#kept.returned(sessionId)) offer(socket, returned);
  }

  /** @param {string} sessionId */
  dropAll(sessionId) {
    this.#kept.release(this.#kept.returned(sessionId));
  }
}

/** @param {any} socket @param {Returned} returned */
function offer(socket, returned) {
  const { sessionId, text } = returned;
  socket.send(JSON.stringify({ ...returnedRow(returned), sessionId, provider: "claude", settles: [text], returned }));
}
