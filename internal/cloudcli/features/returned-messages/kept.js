// Keeps what the user typed on disk, from the moment it is sent until the transcript
// or a composer has it. So it outlives the tab and the server.

import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

/**
 * @import {Returned, Typed} from "../turns/message.js"
 * @typedef {"sent" | "returned"} State
 */

const FORMAT = 1;
/** A receipt is lost only as a connection dies, and its tab asks again with the next one. */
export const RECEIPTS_KEPT = 10_000;

/** Each message is a file, so servers that share the folder need no lock. */
export class KeptMessages {
  #folder;
  /** @type {Set<string> | undefined} */
  #arrived;

  /** @param {() => string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /** @param {Typed} message */
  keep({ id, sessionId, text, attachments, anchorId }) {
    this.#write("sent", id, { sessionId, text, attachments, anchorId, server: process.pid });
  }

  /** @param {Returned} message */
  markReturned({ id, sessionId, text, attachments, anchorId, reason, timestamp }) {
    if (this.#write("returned", id, { sessionId, text, attachments, anchorId, reason, timestamp }))
      this.#remove("sent", id);
  }

  /** @param {{id: string}[]} messages */
  release(messages) {
    for (const { id } of messages) {
      this.#remove("sent", id);
      this.#remove("returned", id);
    }
  }

  /** @param {(sessionId: string) => boolean} isGone */
  releaseSessions(isGone) {
    this.release([...this.#read("sent"), ...this.#read("returned")].filter(({ sessionId }) => isGone(sessionId)));
  }

  /** @param {string} sessionId @returns {Returned[]} */
  returned(sessionId) {
    return this.#read("returned").filter((message) => message.sessionId === sessionId);
  }

  /** Those of which nothing is known yet, with the pid of the server that has each. @returns {(Typed & {server: number})[]} */
  unsettled() {
    return this.#read("sent");
  }

  /** Whether this server or one before it has taken charge of the message. @param {string} id its tab's own */
  hasReceipt(id) {
    this.#arrived ??= new Set(this.receipts());
    return this.#arrived.has(id);
  }

  /** @param {string} id */
  noteReceipt(id) {
    this.#arrived?.add(id);
    const file = this.#receiptsFile;
    orWarn(file, () => {
      mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      appendFileSync(file, `${encodeURIComponent(id)}\n`, { mode: 0o600 });
    });
  }

  /** The newest ids that were noted. Older ones are forgotten. */
  receipts() {
    const file = this.#receiptsFile;
    const read = () => {
      const lines = readFileSync(file, "utf8").split("\n").slice(0, -1);
      const newest = lines.slice(-RECEIPTS_KEPT);
      if (newest.length < lines.length) writeFileSync(file, `${newest.join("\n")}\n`);
      return newest.map(decodeURIComponent);
    };
    return orWarn(file, read) ?? [];
  }

  get #receiptsFile() {
    return path.join(this.#folder(), `receipts-v${FORMAT}`);
  }

  /** @param {State} state @param {string} id */
  #file(state, id) {
    return path.join(this.#folder(), state, `${encodeURIComponent(id)}.json`);
  }

  /** @param {State} state @param {string} id @param {object} fields */
  #write(state, id, fields) {
    const file = this.#file(state, id);
    const record = { format: FORMAT, order: performance.timeOrigin + performance.now(), id, ...fields };
    return orWarn(file, () => {
      mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      try {
        writeFileSync(`${file}.new`, JSON.stringify(record), { mode: 0o600 });
        renameSync(`${file}.new`, file);
      } finally {
        rmSync(`${file}.new`, { force: true });
      }
      return true;
    });
  }

  /** @param {State} state @param {string} id */
  #remove(state, id) {
    const file = this.#file(state, id);
    orWarn(file, () => rmSync(file));
  }

  /** In the order written. @param {State} state @returns {(Returned & {server: number})[]} */
  #read(state) {
    const folder = path.join(this.#folder(), state);
    return (orWarn(folder, () => readdirSync(folder)) ?? [])
      .filter((name) => name.endsWith(".json"))
      .map((name) => path.join(folder, name))
      .map((file) => orWarn(file, () => JSON.parse(readFileSync(file, "utf8"))))
      .filter((record) => record?.format === FORMAT)
      .sort((a, b) => a.order - b.order);
  }
}

/**
 * A full disk or a damaged file must not stop the chat.
 * @template T
 * @param {string} file
 * @param {() => T} action
 */
function orWarn(file, action) {
  try {
    return action();
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    // A JSON error would quote the user's text.
    if (code !== "ENOENT")
      console.warn(
        `[kit] returned-messages: cannot keep a message: ${code ? message : `${file} is damaged: delete it`}`,
      );
    return undefined;
  }
}
