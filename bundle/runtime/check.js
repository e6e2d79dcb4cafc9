// Really opens the native modules that its arguments name, then parses the scripts on its input without running them.
// Each step answers with one line, which is empty when all is well.
// Node evaluates this in the package's folder as a plain script, which starts sooner than a module.

const { readFileSync, writeSync } = require("node:fs");
const { SourceTextModule } = require("node:vm");

/** @type {Record<string, (module: any) => unknown>} */
const exercises = {
  // It loads under the wrong Node, and fails only when a database is opened.
  "better-sqlite3": (Database) => new Database(":memory:").close(),
};

/** @param {() => unknown} step */
function answer(step) {
  let problem = "";
  try {
    step();
  } catch (error) {
    problem = String(error).replace(/\s+/g, " ").slice(0, 300);
  }
  writeSync(1, `${problem}\n`);
}

writeSync(1, "began\n");
for (const name of process.argv.slice(1)) {
  answer(() => {
    const native = require(name);
    exercises[name]?.(native);
  });
}

const input = readFileSync(0);
let offset = input.indexOf("\n") + 1;
/** @type {{file: string, size: number}[]} */
const scripts = JSON.parse(input.toString("utf8", 0, offset));

answer(() => {
  for (const { file, size } of scripts) {
    try {
      new SourceTextModule(input.toString("utf8", offset, offset + size));
    } catch (error) {
      throw new Error(`${file} would not parse: ${error}`, { cause: error });
    }
    offset += size;
  }
});
process.exit();
