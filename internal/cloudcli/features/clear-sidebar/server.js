/**
 * @param {object | null} byCLIId
 * @param {string} id
 * @param {Upstream.SessionsDb} sessions
 */
export function announcedRow(byCLIId, id, sessions) {
  return sessions.getSessionById(id) ?? byCLIId;
}

/**
 * @param {string | null} cliId
 * @param {{session_id: string}} row
 * @param {Upstream.SessionsDb} sessions
 */
export function announcedAlias(cliId, row, sessions) {
  return cliId !== row.session_id && sessions.getSessionById(cliId) ? null : cliId;
}
