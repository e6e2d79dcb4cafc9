// Small values in CloudCLI's own table of keys and values.

/** @param {Upstream.Connection} db @param {string} key */
export function readStored(db, key) {
  return db.prepare("SELECT value FROM app_config WHERE key = ?").pluck().get(key);
}

/** @param {Upstream.Connection} db @param {string} key @param {string} value */
export function store(db, key, value) {
  db.prepare("INSERT OR REPLACE INTO app_config (key, value) VALUES (?, ?)").run(key, value);
}
