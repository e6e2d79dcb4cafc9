// Tells a live socket from one that only looks open, as after sleep: when it has been quiet, the server is asked to speak.

export const QUIET_MS = 4000;
export const PATIENCE_MS = 5000;
export const WAKING_PATIENCE_MS = 1500;
const LONGEST_PATIENCE_MS = 60_000;

/** Its events are "up" and "down". */
export class Link extends EventTarget {
  /** False in a tab that connected before the server had this feature. */
  isInUse = false;
  /** Whether the last socket was given up for dead. */
  wasAbandoned = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** For each ping under way, who waits for its answer. @type {((() => void) | undefined)[]} */
  #asking = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** When the socket is dead unless it has spoken. */
  #deadline = Number.POSITIVE_INFINITY;
  /** Sockets given up since the last answer. Each doubles the patience, or a slow line would never finish a large frame. */
  #misses = 0;

  /** @param {WebSocket} socket */
  watch(socket) {
    this.#forget();
    this.#socket = socket;
    this.isInUse = true;
    this.wasAbandoned = false;
    /** @param {"open" | "message" | "close"} type @param {(event: Event) => void} listener */
    const on = (type, listener) => socket.addEventListener(type, (event) => socket === this.#socket && listener(event));
    on("open", () => {
      this.#heard();
      this.dispatchEvent(new Event("up"));
    });
    on("message", (event) => this.#read(/** @type {MessageEvent} */ (event)));
    on("close", () => {
      this.#forget();
      // Upstream stops listening before it closes a socket on purpose.
      if (socket.onclose) this.dispatchEvent(new Event("down"));
    });
    this.#expect(this.#patience);
  }

  /** Says whether the socket was open. @param {object} frame */
  send(frame) {
    const socket = this.#socket;
    if (!socket || socket.readyState !== socket.OPEN) return false;
    socket.send(JSON.stringify(frame));
    return true;
  }

  /**
   * Calls back once the server has all that was sent so far, and never if the socket dies first.
   * @param {() => void} [onConfirmed]
   */
  confirm(onConfirmed, patience = this.#patience) {
    if (!this.send({ type: "kit.ping" })) return;
    this.#asking.push(onConfirmed);
    this.#expect(patience);
  }

  checkAtOnce() {
    this.confirm(undefined, WAKING_PATIENCE_MS);
  }

  /** @param {MessageEvent} event */
  #read(event) {
    this.#heard();
    if (!isAnswer(event.data)) return;
    event.stopImmediatePropagation();
    this.#misses = 0;
    this.#asking.shift()?.();
  }

  #heard() {
    this.#deadline = Number.POSITIVE_INFINITY;
    this.#after(QUIET_MS, () => this.confirm());
  }

  get #patience() {
    return Math.min(PATIENCE_MS * 2 ** this.#misses, LONGEST_PATIENCE_MS);
  }

  /** @param {number} ms */
  #expect(ms) {
    if (Date.now() + ms >= this.#deadline) return;
    this.#deadline = Date.now() + ms;
    this.#after(ms, () => this.#abandon());
  }

  #abandon() {
    const socket = /** @type {WebSocket} */ (this.#socket);
    // One that never opened says nothing about how slow the line is.
    if (socket.readyState === socket.OPEN || this.#misses === 0) this.#misses++;
    this.wasAbandoned = true;
    socket.onmessage = null;
    socket.close();
    // The real event would wait for the other end.
    socket.dispatchEvent(new Event("close"));
  }

  #forget() {
    clearTimeout(this.#timer);
    this.#socket = undefined;
    this.#asking = [];
    this.#deadline = Number.POSITIVE_INFINITY;
  }

  /** @param {number} ms @param {() => void} act */
  #after(ms, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, ms);
  }
}

/** A server that was restarted without the kit answers too, with an error. @param {string} data */
function isAnswer(data) {
  return data === '{"kind":"kit.pong"}' || (data.startsWith('{"kind":"protocol_error"') && data.includes("kit.ping"));
}

/** The page's. */
export const link = new Link();
