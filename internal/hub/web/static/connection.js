/** @import { Update } from "./types" */
import { request } from "./api.js";

// The hub writes at least every five seconds.
const silenceLimit = 12_000;
const longestPause = 5000;

/** The one stream from the hub. It is open only while the page is on show. */
export class Connection {
  #current = new AbortController();
  #failures = 0;
  #retry = 0;

  /**
   * @param {{query: () => string, update: (update: Update) => void, status: (alive: boolean) => void}} client
   */
  constructor(client) {
    this.client = client;
    document.addEventListener("visibilitychange", () => this.open());
    addEventListener("online", () => this.open());
    addEventListener("offline", () => this.open()); // loopback works offline, so only trying tells
  }

  /** Starts afresh from wherever the client has got to. */
  async open() {
    this.#current.abort();
    clearTimeout(this.#retry);
    const attempt = new AbortController();
    this.#current = attempt;
    if (document.hidden) return;
    await this.#read(attempt).catch(() => {}); // every failure gets the same cure
    attempt.abort();
    if (attempt !== this.#current) return;
    this.client.status(false);
    this.#retry = window.setTimeout(() => this.open(), Math.min(250 * 2 ** this.#failures++, longestPause));
  }

  /** @param {AbortController} attempt */
  async #read(attempt) {
    let watchdog = 0;
    const expectMore = () => {
      clearTimeout(watchdog);
      watchdog = window.setTimeout(() => attempt.abort(), silenceLimit);
    };
    expectMore();
    const response = await request(`stream?${this.client.query()}`, { signal: attempt.signal });
    const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (;;) {
      const { value, done } = await reader.read();
      if (done || attempt.signal.aborted) return;
      expectMore();
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        this.client.update(JSON.parse(line));
        this.#failures = 0;
        this.client.status(true);
      }
    }
  }
}
