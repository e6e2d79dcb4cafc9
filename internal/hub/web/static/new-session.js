/** @import { Repos, Saved, Setup } from "./types" */
import { askAgent, call, newId } from "./api.js";
import { button, el, fill, later, messageOf, option, sheet } from "./dom.js";
import { holderLabel, ago, baseName, within } from "./format.js";
import { modesOf } from "./menu.js";

const agentKey = "hub.agent";

/** Tabs for the agents, which start on the one last used. @param {Setup} setup @param {(name: string) => void} chosen */
function agentTabs(setup, chosen) {
  const tabs = el("div", "tabs");
  const usable = setup.agents.filter((agent) => !agent.missing).map((agent) => agent.name);
  const choose = (/** @type {string} */ name) => {
    localStorage.setItem(agentKey, name);
    const tab = (/** @type {Setup["agents"][0]} */ agent) =>
      Object.assign(
        button("", () => choose(agent.name), agent.name),
        { disabled: Boolean(agent.missing), ariaPressed: String(agent.name === name) },
      );
    fill(tabs, ...setup.agents.map(tab));
    if (name) chosen(name);
  };
  choose(usable.find((name) => name === localStorage.getItem(agentKey)) ?? usable[0] ?? "");
  return el("div", "", tabs, ...setup.agents.map((agent) => agent.missing && el("p", "detail missing", agent.missing)));
}

/** @param {object} draft */
async function create(draft) {
  location.hash = `#/s/${(await call("POST", "sessions", draft)).id}`;
}

/** @param {Setup} setup @param {string[]} recentDirs */
export function openNewSession(setup, recentDirs) {
  const draft = { id: newId(), agent: "", mode: setup.defaultMode };
  const list = el("div", "repos");
  const filter = el("input", {
    type: "search",
    placeholder: "Find a repository, or type a path",
    ariaLabel: "Repository",
    autocapitalize: "off",
    spellcheck: false,
  });
  const tabs = agentTabs(setup, (name) => {
    draft.agent = name;
    draft.mode = modesOf(draft, setup).some((mode) => mode.id === setup.defaultMode) ? setup.defaultMode : "ask";
  });
  const dialog = sheet("New session", tabs, filter, list);
  dialog.classList.add("tall");

  /** @type {Repos} */
  let repos = { repositories: [], roots: [], scanning: true };
  const draw = () =>
    fill(list, ...folderOptions(repos, filter.value.trim(), recentDirs, setup, (dir) => create({ ...draft, dir })));
  const load = async () => {
    try {
      repos = await call("GET", "repos");
      draw();
      if (repos.scanning && dialog.isConnected) setTimeout(load, 400);
    } catch (error) {
      fill(list, el("p", "hint error", messageOf(error)));
    }
  };
  filter.oninput = draw;
  load();
}

/**
 * The repositories, those used last first, each with its worktrees under it.
 * @param {Repos} repos @param {string} typed @param {string[]} recentDirs @param {Setup} setup
 * @param {(dir: string) => unknown} start
 */
function folderOptions(repos, typed, recentDirs, setup, start) {
  const short = (/** @type {string} */ path) => within(path, setup.home, "~/");
  const recency = (/** @type {Repos["repositories"][0]} */ repo) => {
    const paths = repo.checkouts.map((checkout) => checkout.path);
    const index = recentDirs.findIndex((dir) => paths.includes(dir));
    return index < 0 ? recentDirs.length : index;
  };
  const options = repos.repositories
    .toSorted((a, b) => recency(a) - recency(b))
    .flatMap((repo) =>
      repo.checkouts
        .filter(({ path, branch }) =>
          `${short(repo.root)} ${short(path)} ${branch}`.toLowerCase().includes(typed.toLowerCase()),
        )
        .map(({ path, branch }) => {
          const node = option(baseName(path), [branch, short(path)].filter(Boolean).join(" · "), () => start(path));
          node.classList.toggle("worktree", path !== repo.root);
          return node;
        }),
    );
  if (/^[/~]/.test(typed)) options.unshift(option(typed, "Start in this folder", () => start(typed)));
  if (repos.scanning) return [...options, el("p", "hint", "Looking for repositories…")];
  return options.length > 0 ? options : [el("p", "hint", `None found under ${repos.roots.join(", ")} (REPO_ROOTS).`)];
}

/** @param {Setup} setup */
export function openPickUp(setup) {
  const list = el("div");
  const optionsOf = async (/** @type {string} */ agent) => {
    /** @type {Saved[]} */
    const all = await askAgent(`saved?agent=${encodeURIComponent(agent)}`);
    const options = all.map(({ id, dir, title, updated, holder }) => {
      const detail = `${within(dir, setup.home, "~/")} · ${holder ? holderLabel(holder) : ago(updated)}`;
      return option(title, detail, () => create({ agent, dir, title, saved: id }));
    });
    return options.length > 0
      ? options
      : [el("p", "hint", `${agent} has no sessions that are not in the hub already.`)];
  };
  const tabs = agentTabs(setup, (agent) => fill(list, later(`Asking ${agent}…`, optionsOf(agent))));
  sheet("Pick up from a terminal", tabs, list).classList.add("tall");
}
