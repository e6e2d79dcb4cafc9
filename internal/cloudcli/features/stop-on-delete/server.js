import { conversationEvents, conversations, upstream } from "../turns/conversations.js";

/** @import {Next} from "../shared/hooks.js" */

/**
 * Wraps the deleting and archiving of a session.
 * @param {Next} next @param {string} sessionId @param {{force?: boolean}} [options]
 */
export function remove(next, sessionId, options) {
  return removeChats([sessionId], options?.force, () => next(sessionId, options));
}

/**
 * Wraps the same for a project, whose sessions go with it.
 * @param {Next} next @param {string} projectId @param {boolean} force
 */
export function removeProject(next, projectId, force) {
  const project = next.scope.projectsDb.getProjectById(projectId);
  const sessions = project ? upstream.sessionsDb.getSessionsByProjectPathIncludingArchived(project.project_path) : [];
  return removeChats(
    sessions.map((session) => session.session_id),
    force,
    () => next(projectId, force),
  );
}

/** @param {string[]} sessionIds @param {boolean | undefined} forGood @param {() => unknown} remove */
async function removeChats(sessionIds, forGood, remove) {
  const toStop = sessionIds.filter((id) => forGood || !upstream.chatRunRegistry.isProcessing(id));
  await Promise.all(toStop.map((id) => conversations.get(id)?.end()));
  const removed = await remove();
  conversationEvents.emit("deleted");
  return removed;
}
