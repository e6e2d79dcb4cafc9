// Prints what CloudCLI would find in the database that the argument names, and writes nothing.
// Node evaluates this in the package's folder.

const { pathToFileURL } = require("node:url");

/** @param {string} file */
async function inspect(file) {
  // @ts-expect-error It is in CloudCLI's package, not in this one.
  const Database = require("better-sqlite3");
  const onDisk = new Database(file, { fileMustExist: true });
  const verdict = onDisk.pragma("quick_check(1)", { simple: true });
  if (verdict !== "ok") return { damage: verdict };

  // Another program may have replaced a table, so upstream's own start is rehearsed on a copy.
  const bytes = onDisk.serialize();
  onDisk.close();
  if (bytes.length === 0) return {};
  // These two bytes turn off a write-ahead log, which a copy in memory cannot have.
  const copy = new Database(bytes.fill(1, 18, 20));
  const [schema, migrations] = await Promise.all(["schema", "migrations"].map(upstreamModule));
  copy.exec(schema.INIT_SCHEMA_SQL ?? "");
  migrations.runMigrations?.(copy);
  return { hasAccount: Boolean(copy.prepare("SELECT username, password_hash FROM users").get()) };
}

/** @param {string} name @returns {Promise<{INIT_SCHEMA_SQL?: string, runMigrations?: (database: unknown) => void}>} */
function upstreamModule(name) {
  return import(pathToFileURL(`dist-server/server/modules/database/${name}.js`).href).catch(() => ({}));
}

const print = console.log;
console.log = () => {}; // The migrations report each step.
inspect(process.argv[1])
  .catch(({ code, message }) =>
    /^SQLITE_(ERROR|CORRUPT|NOTADB|CONSTRAINT|MISMATCH)/.test(code) ? { damage: message } : { unreadable: message },
  )
  .then((found) => print(JSON.stringify(found)));
