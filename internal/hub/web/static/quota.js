/** @import { Bar, Card } from "./types" */
import { call } from "./api.js";
import { button, el, fill, sheet } from "./dom.js";
import { ago, compact, percent, span } from "./format.js";

/** @type {Record<string, string>} */
const paces = { easy: "on pace", tight: "a little ahead of pace", over: "well ahead of pace" };

/** Each agent's quota. The hub asks the CLIs only when this asks the hub, and this asks only while it is on show. */
export class QuotaStrip {
  element = el("div", "quota");
  #timer = 0;

  constructor() {
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  async refresh() {
    let wait = 30_000;
    if (!document.hidden && this.element.offsetParent !== null) {
      /** @type {Card[] | null} */
      const cards = await call("GET", "quota").catch(() => null); // the page shows a lost connection already
      if (cards) fill(this.element, ...cards.map((card) => summary(card, cards)));
      if (cards?.some((card) => card.loading)) wait = 1000;
    }
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.refresh(), wait);
  }
}

/** @param {Card} card @param {Card[]} all */
function summary(card, all) {
  const empty = card.bars.length === 0 && !card.counts;
  const node = button(
    "card",
    () =>
      sheet("Quota", ...all.map(details), el("p", "hint", "The tick on a bar is how much of its window has passed.")),
    el("span", "agent", card.name),
    ...card.bars.map((bar) => el("span", "gauge", figure(bar.label, percent(bar.used)), meter(bar))),
    card.counts && figure("limit", "–"),
    ...(card.counts ?? []).map((count) => figure(count.label, `${compact(count.tokens)} tok`)),
    empty && el("span", "dash", "–"),
    empty && el("span", "reason", card.loading ? "Asking…" : card.note),
    !empty && card.note && card.bars.length > 0 && card.asOf && el("span", "reason", `as of ${ago(card.asOf)}`),
  );
  node.dataset.agent = card.name;
  return node;
}

/** @param {string} label @param {string} value */
function figure(label, value) {
  return el("span", "figure", el("span", "", label), el("b", "", value));
}

/** @param {Bar} bar */
function meter(bar) {
  const node = el("span", `meter ${bar.pace}`, el("i"), bar.elapsed !== null && el("u"));
  node.style.setProperty("--used", String(Math.min(bar.used ?? 0, 1)));
  node.style.setProperty("--elapsed", String(bar.elapsed ?? 0));
  return node;
}

/** @param {Bar} bar */
function outlook(bar) {
  const pace = (bar.used ?? 0) >= 1 ? "used up" : paces[bar.pace];
  const resets = bar.resets ? `resets in ${span(Date.parse(bar.resets) - Date.now())}` : "reset time unknown";
  return bar.note ?? [pace, resets].filter(Boolean).join(" · ");
}

/** @param {Card} card */
function details(card) {
  return el(
    "section",
    "quota-details",
    el("h3", "", card.name, card.asOf && ` · ${ago(card.asOf)}`),
    ...card.bars.map((bar) =>
      el("div", "gauge", figure(bar.label, percent(bar.used)), meter(bar), el("span", "detail", outlook(bar))),
    ),
    ...(card.counts ?? []).map((count) => figure(count.label, `${count.tokens.toLocaleString()} tokens`)),
    card.note && el("p", "detail", card.bars.length === 0 && "– ", card.note),
  );
}
