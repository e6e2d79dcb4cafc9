// Presents the projects of one repository as one. CloudCLI's database keeps a project for each folder.

import { existsSync, realpathSync } from "node:fs";
import os from "node:os";

import { runKitCommand } from "../shared/command.js";
import { rewriteUpserts } from "./broadcast.js";
import { cached } from "./cache.js";
import { mergedPage, readNewest } from "./pages.js";
import { buildRows, STAND_IN } from "./rows.js";

/**
 * @import {Next} from "../shared/hooks.js"
 * @typedef {import("./pages.js").Page} Page
 * @typedef {import("./rows.js").Row} Row
 * @typedef {import("./rows.js").Checkout} Checkout
 */

/** @type {(paths: string[]) => Promise<import("./rows.js").Groups>} */
const groupsOf = cached(
  async (paths) =>
    JSON.parse(await runKitCommand("cloudcli-worktrees", ["--places", "--", ...paths], { timeout: 10_000 })),
  { repositories: [], places: {} },
  (error) =>
    console.error("[kit] worktrees: cloudcli-worktrees failed, so its last answer stands:", String(error).slice(-300)),
);

// Git names a repository by its real path.
const HOME = existsSync(os.homedir()) ? realpathSync(os.homedir()) : os.homedir();

/** @type {Upstream.ProjectsDb} */
let projectsDb;
/** @type {Map<string, {row: Row, checkout: Checkout}>} by project id, as of the last refresh */
let members = new Map();
/** @type {Map<string, string>} the folder of each checkout id that has been handed out */
const folders = new Map();

async function refresh() {
  const groups = await groupsOf(projectsDb.getProjectPaths().map((project) => project.project_path));
  const leads = new Set([...members.values()].map(({ row }) => row.lead.project_id));
  const rows = buildRows(projectsDb.getProjectPaths(), groups, { home: HOME, leads });
  members = new Map();
  for (const row of rows) {
    for (const { project, checkout } of row.members) members.set(project.project_id, { row, checkout });
    for (const { projectId, path } of row.checkouts)
      if (projectId !== row.lead.project_id) folders.set(projectId, path);
  }
}

/**
 * A page that was open before a restart holds checkout ids that this server has not handed out yet.
 * @param {Upstream.App} app
 */
export function start(app) {
  /** @type {Upstream.Handler} */
  const learnCheckouts = (request, _response, next) => {
    if (folders.size > 0 || !request.url?.includes(STAND_IN)) next();
    else refresh().then(() => next(), next);
  };
  app.use("/api", learnCheckouts);
}

/**
 * Lets a checkout's id stand wherever upstream wants a project's folder, and a row's for all whose name and star it shows.
 * @param {Upstream.ProjectsDb} store
 * @returns {Upstream.ProjectsDb}
 */
export function projectStore(store) {
  projectsDb = store;
  return {
    ...store,
    getProjectPathById: (id) => folders.get(id) ?? store.getProjectPathById(id),
    getProjectById(id) {
      const project = store.getProjectById(id);
      const isStarred = formerLeads(id).some((other) => store.getProjectById(other)?.isStarred);
      return project && isStarred ? { ...project, isStarred: 1 } : project;
    },
    updateProjectIsStarredById(id, isStarred) {
      store.updateProjectIsStarredById(id, isStarred);
      if (!isStarred) for (const other of formerLeads(id)) store.updateProjectIsStarredById(other, false);
    },
    updateCustomProjectNameById(id, name) {
      store.updateCustomProjectNameById(id, name);
      for (const other of formerLeads(id)) store.updateCustomProjectNameById(other, null);
    },
  };
}

/** The ids of the other projects whose name and star a row shows. @param {string} id the row's */
function formerLeads(id) {
  const [lead, ...others] = members.get(id)?.row.bearers.map((project) => project.project_id) ?? [];
  return lead === id ? others : [];
}

/**
 * @param {Next<Promise<(Page & Upstream.ShownProject)[]>>} next
 * @param {{sessionsLimit?: number, sessionsOffset?: number}} [options]
 */
export async function listProjects(next, options = {}) {
  const projects = await next(options);
  await refresh();
  const range = next.scope.normalizeSessionPagination({ limit: options.sessionsLimit, offset: options.sessionsOffset });
  // Upstream has just read every project's first page, which is all that a row's first page takes.
  const firstPages = new Map(projects.map((project) => [project.path, project]));
  const newest = (/** @type {string} */ path) =>
    (range.offset === 0 && firstPages.get(path)) || readNewest(path, range, next.scope);
  return projects.flatMap((project) => {
    const row = members.get(project.projectId)?.row;
    if (!row) return project;
    if (row.lead.project_id !== project.projectId) return [];
    return { ...project, ...summary(row), ...mergedPage(row, range, newest), repository: describe(row) };
  });
}

/**
 * Besides the page, gives the picker and the delete dialog an up-to-date repository.
 * @param {Next} next
 * @param {string} projectId
 * @param {object} [page]
 */
export async function listSessions(next, projectId, page = {}) {
  await refresh();
  const row = members.get(projectId)?.row;
  if (!row) return next(projectId, page);
  const repository = describe(row);
  for (const project of repository.projects) {
    project.conversations = next.scope.sessionsDb.getSessionsByProjectPathIncludingArchived(project.path).length;
  }
  const range = next.scope.normalizeSessionPagination(page);
  return { projectId, ...mergedPage(row, range, (path) => readNewest(path, range, next.scope)), repository };
}

/**
 * Releases differ in where they build the broadcast of a session, so it is changed as it leaves.
 * @param {import("./broadcast.js").Socket} socket
 */
export function listener(socket) {
  return rewriteUpserts(socket, async (event) => {
    await refresh();
    const member = members.get(event.project?.projectId ?? "");
    if (!member) return event;
    return { ...event, project: summary(member.row), session: { ...event.session, checkout: member.checkout } };
  });
}

/** @param {{conversations: {projectId: string}[]}} page */
export async function recentSessions(page) {
  await refresh();
  return { ...page, conversations: page.conversations.map(underItsRow) };
}

/** @param {{project: {projectId: string} | null}} details */
export async function sessionDetails(details) {
  await refresh();
  const member = members.get(details.project?.projectId ?? "");
  return member
    ? { ...details, project: { ...details.project, ...summary(member.row) }, checkout: member.checkout }
    : details;
}

/**
 * Upstream's search cannot wait here, so it goes by the rows that the sidebar was last given.
 * @param {Next<{projectId: string}[]>} next
 * @param {unknown[]} args
 */
export function searchResults(next, ...args) {
  return next(...args).map(underItsRow);
}

/** @param {{projectId: string}} result */
function underItsRow(result) {
  const member = members.get(result.projectId);
  if (!member) return result;
  const { row, checkout } = member;
  return { ...result, projectId: row.lead.project_id, projectDisplayName: row.name, checkout };
}

/** @param {Row} row */
function summary({ lead, name, isStarred }) {
  const path = lead.project_path;
  return { projectId: lead.project_id, path, fullPath: path, displayName: name, isStarred };
}

/**
 * @param {Row} row
 * @returns {import("./repository.js").Repository}
 */
function describe(row) {
  return {
    row: summary(row),
    // A worktree may have been removed since git was asked.
    checkouts: row.checkouts.filter((checkout) => !checkout.deleted && existsSync(checkout.path)),
    projects: row.members.map(({ project }) => ({ projectId: project.project_id, path: project.project_path })),
  };
}
