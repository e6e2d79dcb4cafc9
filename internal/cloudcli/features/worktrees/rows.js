// Joins CloudCLI's projects and git's repositories into sidebar rows.

import { createHash } from "node:crypto";
import path from "node:path";

/** How the id of a checkout begins, unless it is a row's own. */
export const STAND_IN = "checkout-";

/**
 * @typedef {Upstream.Project} Project
 * @typedef {{path: string, branch: string, detached: boolean, deleted: boolean}} GitCheckout
 * @typedef {{root: string, checkouts: GitCheckout[]}} Repository
 * @typedef {{root: string, checkout: string, subfolder: string}} Place
 * @typedef {{repositories: Repository[], places: Record<string, Place>}} Groups what `cloudcli-worktrees --places` prints
 *
 * @typedef {object} Checkout a folder that sessions run in: a checkout, or a project in a subfolder of one
 * @property {string} projectId stands for the folder in CloudCLI's file, git and task requests
 * @property {string} path
 * @property {string} name
 * @property {string} branch
 * @property {string} badge the name, or "" where the row says it all
 * @property {boolean} deleted
 *
 * @typedef {object} Row
 * @property {Project} lead the project whose id the row carries
 * @property {Project[]} bearers those whose name and star it shows: the lead, then any that can have led before it
 * @property {string} name
 * @property {boolean} isStarred
 * @property {{project: Project, checkout: Checkout}[]} members
 * @property {Checkout[]} checkouts
 */

/**
 * @param {Project[]} projects
 * @param {Groups} groups
 * @param {object} context
 * @param {string} context.home
 * @param {Set<string>} context.leads ids that rows already have, which open pages rely on
 * @returns {Row[]} one for each repository
 */
export function buildRows(projects, groups, { home, leads }) {
  /** @type {Map<string, Project[]>} */
  const byRoot = new Map(groups.repositories.map((repository) => [repository.root, []]));
  for (const project of projects) {
    const place = groups.places[project.project_path];
    // With dotfiles kept in a repository at home, every plain folder would join its row.
    if (place && place.root !== home) byRoot.get(place.root)?.push(project);
  }
  return groups.repositories.flatMap((repository) => {
    const members = byRoot.get(repository.root) ?? [];
    return members.length > 0 ? buildRow(repository, members, groups.places, leads) : [];
  });
}

/**
 * @param {Repository} repository
 * @param {Project[]} projects
 * @param {Groups["places"]} places
 * @param {Set<string>} leads
 * @returns {Row}
 */
function buildRow({ root, checkouts: gitCheckouts }, projects, places, leads) {
  /** @param {Project} project */
  const folderOf = ({ project_path }) =>
    path.join(places[project_path].checkout || root, places[project_path].subfolder);
  const lead =
    projects.find((project) => leads.has(project.project_id)) ??
    projects.find((project) => folderOf(project) === root) ??
    projects[0];

  /** @type {Map<string, Checkout>} by real path */
  const checkouts = new Map();
  /**
   * @param {string} folder
   * @param {string} name
   * @param {GitCheckout} [git]
   */
  const add = (folder, name, git) => {
    const isLead = folder === folderOf(lead);
    const checkout = {
      projectId: isLead ? lead.project_id : standInId(folder),
      path: isLead ? lead.project_path : folder,
      name,
      branch: git?.detached ? "detached" : (git?.branch ?? ""),
      badge: "",
      deleted: git?.deleted ?? false,
    };
    checkouts.set(folder, checkout);
    return checkout;
  };
  for (const git of gitCheckouts) add(git.path, checkoutName(git.path, root), git);

  const members = projects.map((project) => {
    const { checkout, subfolder } = places[project.project_path];
    const git = gitCheckouts.find((candidate) => candidate.path === checkout);
    const name = checkout ? path.join(checkout === root ? "" : checkoutName(checkout, root), subfolder) : "bare";
    return { project, checkout: checkouts.get(folderOf(project)) ?? add(folderOf(project), name, git) };
  });

  // Someone who added one subfolder of a plain repository has nothing to choose.
  const all =
    gitCheckouts.length === 1 ? [...new Set(members.map(({ checkout }) => checkout))] : [...checkouts.values()];
  label(all, checkouts.get(root));
  // Projects come oldest first.
  const bearers = [lead, ...projects.slice(0, projects.indexOf(lead))];
  const name = bearers.map(givenName).find(Boolean) ?? defaultName(lead, places[lead.project_path], members.length);
  return { lead, bearers, name, isStarred: bearers.some(({ isStarred }) => isStarred), members, checkouts: all };
}

/**
 * @param {Checkout[]} checkouts
 * @param {Checkout | undefined} main
 */
function label(checkouts, main) {
  const names = checkouts.map((checkout) => checkout.name);
  for (const checkout of checkouts) {
    if (checkout === main || checkouts.length === 1) continue;
    if (names.indexOf(checkout.name) !== names.lastIndexOf(checkout.name)) checkout.name = checkout.path;
    checkout.badge = checkout.name;
  }
}

/**
 * "main", or what a sibling adds to the repository's path (".wt-1"), or the folder's own name.
 * @param {string} checkout
 * @param {string} root
 */
function checkoutName(checkout, root) {
  if (checkout === root) return "main";
  const added = checkout.startsWith(root) ? checkout.slice(root.length) : "";
  return /^[._-][^/]*$/.test(added) ? added : path.basename(checkout);
}

/** Upstream also stores the folder's name as if the user had chosen it. @param {Project} project */
function givenName({ custom_project_name, project_path }) {
  const name = custom_project_name?.trim();
  return name === path.basename(project_path) ? undefined : name;
}

/**
 * @param {Project} lead
 * @param {Place} place
 * @param {number} memberCount
 */
function defaultName(lead, place, memberCount) {
  const standsAlone = place.subfolder !== "" && memberCount === 1;
  const isRoot = place.checkout === place.root && place.subfolder === "";
  return standsAlone || isRoot ? path.basename(lead.project_path) : path.basename(place.root, ".git");
}

/**
 * An id that works before the folder has a project of its own, and does not change when it gets one.
 * @param {string} folder
 */
function standInId(folder) {
  return STAND_IN + createHash("sha256").update(folder).digest("hex").slice(0, 24);
}
