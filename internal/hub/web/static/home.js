/** @import { Setup, View } from "./types" */
import { button, el, fill, icon } from "./dom.js";
import { ago, baseName, markOf } from "./format.js";
import { openNewSession, openPickUp } from "./new-session.js";
import { QuotaStrip } from "./quota.js";

const searchFrom = 8;
const rowsAtOnce = 100;

/** The quota strip and the list of sessions. */
export class Home {
  quota = new QuotaStrip();
  #list = el("nav", { className: "sessions", ariaLabel: "Sessions" });
  #search = el("input", { type: "search", placeholder: "Search", ariaLabel: "Search sessions", hidden: true });
  #showArchived = false;
  #limit = rowsAtOnce;
  /** @type {string | undefined} */
  #current;

  /** @param {Setup} setup @param {Map<string, View>} sessions */
  constructor(setup, sessions) {
    this.sessions = sessions;
    this.#search.oninput = () => this.draw(this.#current);
    const recentDirs = () => this.#ordered().map((session) => session.dir);
    const actions = el(
      "footer",
      "",
      button("secondary", () => openPickUp(setup), "From a terminal"),
      button("primary", () => openNewSession(setup, recentDirs()), icon("plus"), "New session"),
    );
    const content = el("div", "scroll", this.quota.element, this.#search, this.#list);
    this.element = el("section", "home", el("header", "", el("h1", "", "Hub")), content, actions);
    setInterval(() => this.draw(this.#current), 60_000); // the ages
  }

  #ordered() {
    const rank = (/** @type {View} */ session) => markOf(session)?.rank ?? 0;
    return [...this.sessions.values()].sort(
      (a, b) => rank(b) - rank(a) || Date.parse(b.updated) - Date.parse(a.updated),
    );
  }

  /** @param {string | undefined} current */
  draw(current) {
    this.#current = current;
    this.#search.hidden = this.sessions.size < searchFrom && !this.#search.value;
    const wanted = this.#search.value.trim().toLowerCase();
    const found = this.#ordered().filter((s) => `${s.title} ${s.agent} ${s.dir}`.toLowerCase().includes(wanted));
    const archived = found.filter((session) => session.archived && session.state === "idle");
    const active = found.filter((session) => !session.archived || session.state !== "idle");
    const rows = (/** @type {View[]} */ some) => some.slice(0, this.#limit).map((s) => row(s, s.id === current));
    const toggle = () => {
      this.#showArchived = !this.#showArchived;
      this.draw(current);
    };
    const showMore = () => {
      this.#limit += rowsAtOnce;
      this.draw(current);
    };
    fill(
      this.#list,
      found.length === 0 && el("p", "hint empty", wanted ? "No session matches." : "No sessions yet. Start one below."),
      ...rows(active),
      archived.length > 0 &&
        button("quiet", toggle, `${this.#showArchived ? "Hide" : "Show"} ${archived.length} archived`),
      ...rows(this.#showArchived ? archived : []),
      Math.max(active.length, this.#showArchived ? archived.length : 0) > this.#limit &&
        button("quiet", showMore, "More"),
    );
  }
}

/** @param {View} session @param {boolean} current */
function row(session, current) {
  const mark = markOf(session);
  const agent = el("span", "agent", session.agent);
  agent.dataset.agent = session.agent;
  return el(
    "a",
    { className: "row", href: `#/s/${session.id}`, ariaCurrent: current ? "page" : null },
    el("span", "title", session.title || "New session"),
    mark && el("span", `mark ${mark.kind}`, mark.label),
    el("span", "detail", agent, ` ${baseName(session.dir)} · ${ago(session.updated)}`),
  );
}
