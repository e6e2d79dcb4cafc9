/** @import { Draft, Item } from "./types" */
import { askCard, settledAsk } from "./ask.js";
import { button, el, fill, rendered } from "./dom.js";
import { bubble } from "./message.js";
import { fold, ToolCard } from "./tool.js";

/** @type {Record<string, string>} */
const outcomes = { done: "Finished", failed: "Failed", stopped: "Stopped", cut: "Cut off" };

/**
 * A session's events on the page. Earlier pages are added after later ones, so
 * whatever waits on a later event is kept in #open and settled after each batch.
 */
export class Transcript {
  element = el("div", "transcript");
  /** The asks that wait, kept below everything else. */
  asks = el("div", "asks");
  /** @type {Map<number, {body: HTMLElement, tail: HTMLElement}>} */
  #blocks = new Map();
  /** @type {Map<string, ToolCard>} */
  #tools = new Map();
  /** @type {Map<string, string>} */
  #answers = new Map();
  /** @type {Map<string | undefined, {at: number, place: HTMLElement}>} the last time that each was asked */
  #asked = new Map();
  /** @type {Map<string, () => boolean>} draws each message's status, and reports whether that is known */
  #messages = new Map();
  /** @type {Map<string, Item>} the last word on whether the agent has each message */
  #fates = new Map();
  /** @type {Map<number, HTMLElement>} the blocks and tool calls, by offset */
  #placed = new Map();
  #lastEnd = 0;
  #lastBadEnd = 0;
  /** @type {(() => boolean)[]} each reports whether it is settled */
  #open = [];

  /** @param {{id: string, dir: () => string, edit: (draft: Draft) => void}} session */
  constructor(session) {
    this.session = session;
  }

  /** @param {string} messageId */
  has(messageId) {
    return this.#messages.has(messageId);
  }

  /** @param {Item[]} items */
  append(items) {
    this.element.append(...this.#nodes(items));
    this.#settle();
  }

  /** @param {Item[]} items */
  prepend(items) {
    this.element.prepend(...this.#nodes(items));
    this.#settle();
  }

  /** @param {Item[]} items */
  #nodes(items) {
    return items.flatMap((item) => this.#node(item) ?? []);
  }

  #settle() {
    this.#open = this.#open.filter((settle) => !settle());
  }

  /** @param {Item} item @returns {HTMLElement | undefined} what the item adds to the page */
  #node(item) {
    const { id = "", text = "" } = item;
    switch (item.kind) {
      case "user":
        return this.#message(item);
      case "text":
      case "thinking":
        return this.#block(item);
      case "tool":
      case "result":
        return this.#tool(item);
      case "ask":
        return this.#ask(item);
      case "end":
        return this.#end(item);
      case "notice":
        return el("p", `notice ${item.failed ? "error" : ""}`, text);
      case "forked":
        return el("p", item.failed ? "warning" : "notice", text);
      case "output":
        return el("pre", `output ${item.failed ? "error" : ""}`, text);
      case "taken":
      case "returned":
        if (item.at > (this.#fates.get(id)?.at ?? 0)) this.#fates.set(id, item);
        this.#messages.get(id)?.();
        return undefined;
      case "unsaved":
      case "replaced":
        this.#open.push(() => this.#withdraw(item));
        return undefined;
      case "answered":
        this.#answers.set(id, text);
        return undefined;
      default:
        return fold("unknown", ["A frame that the hub does not understand"], () => [el("pre", "", text)]);
    }
  }

  /** @param {Item} item */
  #message({ id, at, text = "", files = [] }) {
    const status = el("div", "status", id && "Waiting for the agent…");
    if (id) {
      const draw = () => {
        const fate = this.#fates.get(id)?.kind ?? (this.#lastBadEnd > at && "returned");
        if (fate === "taken") fill(status);
        else if (fate) {
          const edit = button("quiet", () => this.session.edit({ text, files }), "Edit");
          fill(status, el("span", "error", "The agent did not get this."), edit);
        }
        return Boolean(fate);
      };
      this.#messages.set(id, draw);
      this.#open.push(draw);
    }
    return bubble(this.session.id, { text, files }, status);
  }

  /** @param {Item} item */
  #block(item) {
    const known = this.#blocks.get(item.at);
    const block = known ?? { body: el("div"), tail: el("div") };
    this.#blocks.set(item.at, block);
    if (!item.extends) fill(block.body);
    block.body.append(item.text ?? rendered(item.html));
    fill(block.tail, item.tail && rendered(item.tail));
    if (known) return undefined;
    const node =
      item.kind === "text"
        ? el("div", "prose", block.body, block.tail)
        : fold("thinking", ["Thinking"], () => [block.body]);
    this.#placed.set(item.at, node);
    return node;
  }

  /** Reports whether the page has what the item is about. @param {Item} item */
  #withdraw({ kind, id }) {
    const node = this.#placed.get(Number(id));
    if (kind === "replaced") node?.remove();
    else if (node && !node.classList.contains("unsaved")) {
      node.classList.add("unsaved");
      node.append(el("p", "notice", "Not saved, so the agent will not remember this."));
    }
    return Boolean(node);
  }

  /** @param {Item} item */
  #tool(item) {
    const known = this.#tools.get(item.id ?? "");
    const card = known ?? new ToolCard();
    this.#tools.set(item.id ?? "", card);
    this.#placed.set(item.at, card.element);
    if (item.tool) card.describe(item.tool, item.at, this.session.dir());
    else card.finish(item);
    if (known) return undefined;
    this.#open.push(() => {
      if (this.#lastEnd > item.at) card.element.classList.remove("pending");
      return !card.element.classList.contains("pending");
    });
    return card.element;
  }

  /** @param {Item} item */
  #ask(item) {
    const { ask } = item;
    const other = this.#asked.get(item.id); // it is asked again when more is known, or after a turn's end
    if (!ask || (other && other.at > item.at)) return undefined;
    if (other) other.place.hidden = true;
    const place = el("div");
    this.#asked.set(item.id, { at: item.at, place });
    /** @type {HTMLElement | undefined} */
    let card;
    this.#open.push(() => {
      if (place.hidden) {
        card?.remove();
        return true;
      }
      const answer = this.#answers.get(item.id ?? "") ?? (this.#lastEnd > item.at ? "Not answered" : null);
      if (answer === null) {
        card ??= this.asks.appendChild(askCard(this.session.id, this.session.dir(), item, ask));
        return false;
      }
      card?.remove();
      fill(place, settledAsk(this.session.dir(), item, ask, answer));
      return true;
    });
    return place;
  }

  /** @param {Item} item */
  #end({ at, outcome = "", text, time = "" }) {
    this.#lastEnd = Math.max(this.#lastEnd, at);
    if (outcome !== "done") this.#lastBadEnd = Math.max(this.#lastBadEnd, at);
    const when = new Date(time);
    const dateStyle = when.toDateString() === new Date().toDateString() ? undefined : "medium";
    const heading = `${outcomes[outcome]} · ${when.toLocaleString([], { dateStyle, timeStyle: "short" })}`;
    return el("div", `end ${outcome}`, el("span", "", heading), text && el("p", "", text));
  }
}
