// A connection can be dead and still look open, as after a laptop's sleep. So the tab
// keeps each message, across reloads too, until the server says that it has arrived.

/** @import {Typed} from "../turns/message.js" */

const KEY = "kit-unreceived";

/** @returns {Typed[]} */
export function unreceived() {
  return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
}

/** @param {Typed} message */
export function awaitReceipt(message) {
  sessionStorage.setItem(KEY, JSON.stringify([...unreceived(), message]));
}

/** @param {string} id */
export function received(id) {
  sessionStorage.setItem(KEY, JSON.stringify(unreceived().filter((message) => message.id !== id)));
}
