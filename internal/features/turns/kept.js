// Keeps what the user typed in CloudCLI's database, from the moment it is sent until
// the transcript or a composer has it. So it outlives the tab and the server.

/**
 * @typedef {{path: string, name?: string, mimeType?: string}} Attachment
 * @typedef {{id: string, sessionId: string, text: string, attachments: Attachment[]}} Typed
 * @typedef {Typed & {reason: string, timestamp: string}} Returned
 */

/** The name holds the format's version. `reason` and `returned_at` are null until the message comes back. */
const TABLE = "kit_messages_v1";
const CREATE = `CREATE TABLE IF NOT EXISTS ${TABLE} (
  id TEXT PRIMARY KEY, session_id TEXT NOT NULL, server_pid INTEGER NOT NULL,
  text TEXT NOT NULL, attachments TEXT NOT NULL, reason TEXT, returned_at TEXT)`;
const SELECT = `SELECT id, session_id AS sessionId, server_pid AS server, text, attachments, reason, returned_at AS timestamp FROM ${TABLE}`;

export class KeptMessages {
  #connection;

  /** @param {() => any} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {Typed} message */
  keep({ id, sessionId, text, attachments }) {
    const values = [id, sessionId, process.pid, text, JSON.stringify(attachments)];
    this.#query(`INSERT INTO ${TABLE} VALUES (?, ?, ?, ?, ?, NULL, NULL)`, ...values);
  }

  /** @param {Returned} message */
  markReturned({ id, reason, timestamp }) {
    this.#query(`UPDATE ${TABLE} SET reason = ?, returned_at = ? WHERE id = ?`, reason, timestamp, id);
  }

  /** @param {{id: string}[]} messages */
  release(messages) {
    if (messages.length === 0) return;
    const ids = JSON.stringify(messages.map(({ id }) => id));
    this.#query(`DELETE FROM ${TABLE} WHERE id IN (SELECT value FROM json_each(?))`, ids);
  }

  /** @param {string} sessionId @returns {Returned[]} */
  returned(sessionId) {
    return this.#select("session_id = ? AND reason IS NOT NULL", sessionId);
  }

  /** Those of which nothing is known yet, with the server that was given each. @returns {(Typed & {server: number})[]} */
  unsettled() {
    return this.#select("reason IS NULL");
  }

  releaseDeletedSessions() {
    this.#query(`DELETE FROM ${TABLE} WHERE session_id NOT IN (SELECT session_id FROM sessions)`);
  }

  /** @param {string} condition @param {unknown[]} values */
  #select(condition, ...values) {
    const rows = this.#query(`${SELECT} WHERE ${condition} ORDER BY rowid`, ...values);
    return rows.map((row) => ({ ...row, attachments: JSON.parse(row.attachments) }));
  }

  /** A full disk must not stop the chat. @param {string} sql @param {unknown[]} values @returns {any[]} */
  #query(sql, ...values) {
    try {
      const statement = this.#connection().exec(CREATE).prepare(sql);
      if (statement.reader) return statement.all(...values);
      statement.run(...values);
    } catch (error) {
      console.warn(`[kit] turns: cannot keep messages safe: ${/** @type {Error} */ (error).message}`);
    }
    return [];
  }
}
