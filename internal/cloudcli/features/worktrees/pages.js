// One list of sessions from those of a row's projects.

/**
 * @typedef {{limit: number, offset: number}} Range
 * @typedef {{sessions: {id: string, lastActivity: string}[], sessionMeta: {total: number}}} Page
 */

/**
 * @param {import("./rows.js").Row} row
 * @param {Range} range
 * @param {(path: string) => Page} newest a project's sessions, from its newest to the end of the range
 */
export function mergedPage(row, { limit, offset }, newest) {
  const candidates = [];
  let total = 0;
  for (const { project, checkout } of row.members) {
    const { sessions, sessionMeta } = newest(project.project_path);
    total += sessionMeta.total;
    for (const session of sessions) candidates.push({ ...session, checkout });
  }
  const sessions = candidates.sort(newestFirst).slice(offset, offset + limit);
  return { sessions, sessionMeta: { hasMore: offset + sessions.length < total, total } };
}

/**
 * @param {string} path
 * @param {Range} range
 * @param {Upstream.Scope} upstream
 * @returns {Page}
 */
export function readNewest(path, { limit, offset }, { sessionsDb, mapSessionRowToSummary }) {
  return {
    sessions: sessionsDb.getSessionsByProjectPathPage(path, offset + limit, 0).map(mapSessionRowToSummary),
    sessionMeta: { total: sessionsDb.countSessionsByProjectPath(path) },
  };
}

/**
 * CloudCLI's own order, to the second, so that pages of several projects merge without gaps or repeats.
 * @param {{id: string, lastActivity: string}} a
 * @param {{id: string, lastActivity: string}} b
 */
function newestFirst(a, b) {
  const seconds = (/** @type {string} */ time) => Math.floor(Date.parse(time) / 1000);
  return seconds(b.lastActivity) - seconds(a.lastActivity) || (a.id < b.id ? 1 : -1);
}
