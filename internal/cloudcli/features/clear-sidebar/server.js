/** @typedef {{getSessionById(id: string | null): object | null}} Sessions */

/**
 * @param {object | null} byCLIId
 * @param {string} id
 * @param {Sessions} sessions
 */
export function announcedRow(byCLIId, id, sessions) {
  return sessions.getSessionById(id) ?? byCLIId;
}

/**
 * @param {string | null} cliId
 * @param {{session_id: string}} row
 * @param {Sessions} sessions
 */
export function announcedAlias(cliId, row, sessions) {
  return cliId !== row.session_id && sessions.getSessionById(cliId) ? null : cliId;
}
