// Messages wait here, in the browser's storage, until the hub has acknowledged
// them. Each has an id, so one that is sent twice runs once.

/** @import { Draft } from "./types" */
import { ApiError, call, newId } from "./api.js";

/** @typedef {Draft & {id: string, session: string, queued: number, refusal?: string}} Outgoing */

const prefix = "hub.outbox.";
const retryAfter = 3000;

/** Fires "change". */
export const outbox = new EventTarget();

/** @returns {Outgoing[]} */
export function waiting() {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => JSON.parse(localStorage.getItem(key) ?? ""))
    .sort((a, b) => a.queued - b.queued);
}

/** @param {Outgoing} message */
function keep(message) {
  localStorage.setItem(prefix + message.id, JSON.stringify(message));
  outbox.dispatchEvent(new Event("change"));
}

/** @param {Outgoing} message */
export function discard(message) {
  localStorage.removeItem(prefix + message.id);
  outbox.dispatchEvent(new Event("change"));
}

/** Throws at once if the message cannot be stored. @param {string} session @param {Draft} draft */
export function send(session, draft) {
  const queued = Math.max(Date.now(), (waiting().at(-1)?.queued ?? 0) + 1);
  return retry({ ...draft, id: newId(), session, queued });
}

/** @param {Outgoing} message */
export function retry(message) {
  keep({ ...message, refusal: undefined });
  return flush();
}

let flushing = Promise.resolve();
let timer = 0;

/** Sends what waits, in order. */
export function flush() {
  flushing = flushing.then(deliver, deliver);
  return flushing;
}

async function deliver() {
  clearTimeout(timer);
  for (const message of waiting().filter((message) => !message.refusal)) {
    try {
      await call("POST", `sessions/${message.session}/messages`, message);
      discard(message);
    } catch (error) {
      if (!(error instanceof ApiError) || [0, 401].includes(error.status)) {
        timer = window.setTimeout(flush, retryAfter);
        return;
      }
      if (error.status === 404) discard(message);
      else keep({ ...message, refusal: error.message });
    }
  }
}
