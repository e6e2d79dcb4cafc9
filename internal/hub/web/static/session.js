/** @import { Batch, Setup, View } from "./types" */
import { call } from "./api.js";
import { Composer } from "./composer.js";
import { button, el, fill, iconButton, toast } from "./dom.js";
import { baseName, modelLabel, percent } from "./format.js";
import { holderNotice } from "./holder.js";
import { change, modesOf, openMenu, openModels, openModes } from "./menu.js";
import { unsent } from "./message.js";
import { outbox, waiting } from "./outbox.js";
import { Transcript } from "./transcript.js";

const nearEnd = 60;

/** @type {Record<string, string>} */
const activities = { running: "Working…", stopping: "Stopping…", background: "A background task is still running" };

/** One open session. */
export class SessionPane {
  /** How much of the log the page has. */
  cursor = 0;
  #start = 0;
  #following = true;
  #closed = new AbortController();
  #heading = el("div", "heading");
  #chips = el("div", "chips");
  #unsent = el("div", "unsent");
  #activity = el("p", { className: "activity", role: "status" });
  #intro = el("p", { className: "hint intro", hidden: true });
  #warning = el("p", { className: "warning", hidden: true });
  #holder = el("div", { className: "warning holder", role: "status", hidden: true });
  #earlier = button("quiet earlier", () => this.#loadEarlier(), "Earlier messages");
  #jump = iconButton("down", "Go to the end", () => this.#follow());
  #back = iconButton("back", "All sessions", () => location.assign("#/"));
  #content = el("div", "content");
  #scroller = el("div", "scroll", this.#content);
  #resized = new ResizeObserver(() => this.#keepPlace());
  /** @type {Element | null} */
  #firstAsk = null;
  /** @type {View | undefined} */
  #view;

  /** @param {string} id @param {Setup} setup */
  constructor(id, setup) {
    this.id = id;
    this.setup = setup;
    this.composer = Composer.open(id, setup, () => this.#follow());
    this.transcript = this.#newTranscript();
    const more = iconButton("more", "Session menu", () => this.#view && openMenu(this.#view, setup));
    const footer = el("footer", "", this.#jump, this.#warning, this.#holder, this.composer.element, this.#chips);
    this.element = el("section", "session", el("header", "", this.#back, this.#heading, more), this.#scroller, footer);
    this.composer.attachments.acceptDrops(this.element);
    this.#earlier.hidden = true;
    this.#jump.hidden = true;
    this.#watchScrolling();
    outbox.addEventListener("change", () => this.#drawUnsent(), { signal: this.#closed.signal });
  }

  close() {
    this.#closed.abort();
    this.composer.close();
    this.#resized.disconnect();
  }

  #newTranscript() {
    const transcript = new Transcript({
      id: this.id,
      dir: () => this.#view?.dir ?? "",
      edit: (draft) => this.composer.restore(draft),
    });
    fill(this.#content, this.#earlier, transcript.element, this.#intro, this.#unsent, transcript.asks, this.#activity);
    return transcript;
  }

  /** The end stays in view until the reader scrolls up or opens a fold. */
  #watchScrolling() {
    const scroller = this.#scroller;
    let lastTop = 0;
    scroller.onscroll = () => {
      const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < nearEnd;
      if (atEnd || scroller.scrollTop < lastTop) this.#following = atEnd;
      lastTop = scroller.scrollTop;
      this.#jump.hidden = this.#following;
    };
    scroller.onclick = ({ target }) => {
      if (target instanceof Element && target.closest("details:not([open]) > summary")) this.#following = false;
    };
    this.#resized.observe(this.#content);
    this.#resized.observe(scroller);
  }

  /** Only the reader scrolls past the top of a card, so that its buttons come after all that it asks. */
  #keepPlace() {
    const card = this.transcript.asks.firstElementChild;
    const above = () => (card ? this.#scroller.getBoundingClientRect().top - card.getBoundingClientRect().top : 0);
    const passed = card === this.#firstAsk && above() > 1;
    this.#firstAsk = card;
    if (this.#following) this.#follow();
    if (passed || above() <= 0) return;
    this.#following = false;
    this.#jump.hidden = false;
    this.#scroller.scrollTop -= above();
  }

  #follow() {
    this.#following = true;
    this.#jump.hidden = true;
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  /** @param {Batch} batch */
  receive(batch) {
    if (batch.fresh) {
      this.transcript = this.#newTranscript();
      this.#start = batch.start;
      this.#earlier.hidden = !batch.earlier;
    }
    this.transcript.append(batch.items);
    this.cursor = batch.end;
    this.#intro.hidden = this.transcript.element.hasChildNodes();
    this.#jump.hidden = this.#following;
    this.#drawUnsent();
    if (batch.fresh) this.#findAsk().catch(toast);
  }

  async #loadEarlier() {
    const before = this.#start;
    /** @type {Batch} */
    const page = await call("GET", `sessions/${this.id}/events?before=${before}`);
    if (before !== this.#start) return;
    const fromEnd = this.#scroller.scrollHeight - this.#scroller.scrollTop;
    this.transcript.prepend(page.items);
    this.#start = page.start;
    this.#earlier.hidden = !page.earlier;
    this.#scroller.scrollTop = this.#scroller.scrollHeight - fromEnd;
    await this.#findAsk();
  }

  /** Sub-agents can write more than a page while an approval waits. */
  async #findAsk() {
    if (this.#view?.state === "waiting" && !this.transcript.asks.hasChildNodes() && !this.#earlier.hidden) {
      await this.#loadEarlier();
    }
  }

  #drawUnsent() {
    const messages = waiting().filter((message) => message.session === this.id && !this.transcript.has(message.id));
    fill(this.#unsent, ...messages.map((message) => unsent(message, (draft) => this.composer.restore(draft))));
  }

  /** @param {View} view @param {boolean} othersWait another session needs the user */
  show(view, othersWait) {
    this.#back.classList.toggle("badge", othersWait);
    if (view === this.#view) return;
    this.#view = view;
    this.element.dataset.state = view.state;
    const subtitle = el("span", "detail", el("span", "agent", view.agent), ` ${baseName(view.dir)}`);
    subtitle.dataset.agent = view.agent;
    fill(this.#heading, el("h1", "", view.title || "New session"), subtitle);
    fill(
      this.#chips,
      button(`chip mode-${view.mode}`, () => openModes(view, this.setup), `Mode: ${view.mode}`),
      button("chip model", () => openModels(view), modelLabel(view)),
      view.context &&
        view.context.size > 0 &&
        el("span", "detail", `${percent(view.context.used / view.context.size)} context`),
    );
    const mode = modesOf(view, this.setup).find(({ id }) => id === view.mode);
    fill(this.#intro, el("b", "", `Mode: ${view.mode}`), el("br"), mode?.detail);
    fill(this.#activity, activities[view.state]);
    fill(this.#warning, view.trouble);
    this.#warning.hidden = !view.trouble;
    fill(this.#holder, ...(view.holder ? holderNotice(view, view.holder) : []));
    this.#holder.hidden = !view.holder;
    this.composer.show(view);
    if (view.unread) change(view, { unread: false }).catch(() => {}); // it stays unread, no more
  }
}
