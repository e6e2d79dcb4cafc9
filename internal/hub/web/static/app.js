// The page's entry: pairing, the two panes, and the address bar.

/** @import { Setup, Update, View } from "./types" */
import { call, isPaired } from "./api.js";
import { Connection } from "./connection.js";
import { button, closeSheet, el, fill, toast } from "./dom.js";
import { markOf } from "./format.js";
import { Home } from "./home.js";
import { flush } from "./outbox.js";
import { pairFromLink, pairScreen } from "./pair.js";
import { SessionPane } from "./session.js";

class App {
  /** @type {Map<string, View>} */
  sessions = new Map();
  /** @type {SessionPane | null} */
  pane = null;
  build = "";
  stage = el("div", "stage");
  offline = button("offline", () => void this.connection.open(), "No connection to the hub. Retrying…");

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    this.home = new Home(setup, this.sessions);
    this.offline.hidden = true;
    this.connection = new Connection({
      query: () => (this.pane ? `session=${this.pane.id}&after=${this.pane.cursor}` : ""),
      update: (update) => this.update(update),
      status: (alive) => {
        this.offline.hidden = alive;
        document.body.classList.toggle("disconnected", !alive);
      },
    });
    fill(document.body, this.offline, el("main", "", this.home.element, this.stage));
    addEventListener("hashchange", () => this.route());
    this.route();
  }

  async route() {
    await pairFromLink().catch(toast);
    const id = location.hash.match(/^#\/s\/([\w-]+)$/)?.[1];
    closeSheet();
    this.pane?.close();
    this.pane = id ? new SessionPane(id, this.setup) : null;
    document.body.classList.toggle("in-session", Boolean(id));
    fill(this.stage, this.pane?.element ?? el("p", "hint", "Choose a session, or start one."));
    this.draw();
    this.home.quota.refresh();
    this.connection.open();
  }

  /** @param {Update} update */
  update(update) {
    if (update.build) {
      if (this.build && this.build !== update.build) location.reload(); // drafts and unsent messages are stored
      this.build = update.build;
      this.setup.notifies = update.notifies ?? "";
      this.sessions.clear();
      flush();
    }
    for (const session of update.sessions ?? []) this.sessions.set(session.id, session);
    for (const id of update.removed ?? []) this.sessions.delete(id);
    if (this.pane && !this.sessions.has(this.pane.id)) {
      toast("That session has been deleted.");
      location.replace("#/");
    }
    if (update.build || update.sessions || update.removed) this.draw();
    if (update.transcript) this.pane?.receive(update.transcript);
  }

  draw() {
    if (!this.build) return;
    const current = this.sessions.get(this.pane?.id ?? "");
    const needy = [...this.sessions.values()].filter((session) => markOf(session)?.kind === "needs-you");
    this.home.draw(current?.id);
    if (current) {
      const othersWait = needy.some((session) => session !== current);
      this.pane?.show(current, othersWait);
    }
    document.title = `${needy.length ? `(${needy.length}) ` : ""}${current?.title || "Hub"}`;
  }
}

// iOS lays its keyboard over the page instead of shrinking it.
visualViewport?.addEventListener("resize", () => {
  if (!visualViewport || visualViewport.scale > 1) return;
  document.documentElement.style.setProperty("--visible-height", `${visualViewport.height}px`);
  scrollTo(0, 0);
});

async function start() {
  await pairFromLink().catch(toast);
  if (!isPaired()) {
    document.body.prepend(pairScreen());
    return;
  }
  try {
    new App(await call("GET", "setup"));
  } catch {
    fill(document.body, el("p", "offline", "No connection to the hub. Retrying…"));
    setTimeout(start, 2000);
  }
}

start();
