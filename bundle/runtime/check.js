// Parses the patched scripts without running them, then really opens the native modules.
// Each step answers with one line, which is empty when all is well.

import { writeSync } from "node:fs";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import vm from "node:vm";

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

const input = await buffer(process.stdin);
let offset = input.indexOf("\n") + 1;
/** @type {{scripts?: {file: string, size: number}[], natives?: string[]}} */
const { scripts = [], natives = [] } = JSON.parse(input.toString("utf8", 0, offset));

answer(() => {
  for (const { file, size } of scripts) {
    try {
      new vm.SourceTextModule(input.toString("utf8", offset, offset + size));
    } catch (error) {
      throw new Error(`${file} would not parse: ${error}`, { cause: error });
    }
    offset += size;
  }
});

const require = createRequire(`${process.cwd()}/package.json`);
for (const name of natives) {
  answer(() => {
    const module = require(name);
    exercises[name]?.(module);
  });
}
process.exit();
