// Where Claude Code keeps its files. The launcher has cut a list in CLAUDE_CONFIG_DIR down to its first entry.

import { homedir } from "node:os";
import path from "node:path";

export function claudeDir() {
  return process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), ".claude");
}

/** @param {string} usual where a file is without that variable: ~/.claude.json, ~/.claude or a path in it */
export function moved(usual) {
  const dir = process.env.CLAUDE_CONFIG_DIR;
  if (!dir) return usual;
  const [first, ...rest] = path.relative(homedir(), usual).split(path.sep);
  return first === ".claude" ? path.join(dir, ...rest) : path.join(dir, first);
}
