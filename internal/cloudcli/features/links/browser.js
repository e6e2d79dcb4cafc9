// From a path in the chat to the file in the editor.

import { expectPosition } from "../editor/position.js";
import { linkPaths } from "./markdown.js";
import { splitPosition } from "./paths.js";

const pathsPlugin = () => linkPaths;

/** @param {unknown[]} plugins */
export function markdownPlugins(plugins) {
  return [...plugins, pathsPlugin];
}

/**
 * Upstream drops the line, and leaves a link's %20 as it is.
 * @param {string} _withoutLine
 * @param {string} target
 */
export function clickedPath(_withoutLine, target) {
  try {
    return decodeURI(target);
  } catch {
    return target; // a percent sign that is part of the name
  }
}

/** @typedef {{project: Upstream.ShownProject, open: (path: string) => void, get: (url: string) => Promise<Response>}} Opener */

let clicks = 0;

/**
 * Asks the server which file is meant, where upstream would take any of that name from a stale list.
 * @param {import("../shared/hooks.js").Next<unknown, Opener>} next
 * @param {string} reference
 */
export async function openPath({ scope: { project, open, get } }, reference) {
  const click = ++clicks;
  const { path, position } = splitPosition(reference.trim());
  /** @type {{path?: string}} */
  const located = await get(`/api/file-tree/projects/${project.projectId}/locate?${new URLSearchParams({ path })}`)
    .then((response) => response.json())
    .catch(() => ({})); // the read then fails too, and says why
  if (click !== clicks) return;
  expectPosition(located.path ?? path, position);
  open(located.path ?? path);
}
