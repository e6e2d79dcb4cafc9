// Turns a reading into CloudCLI's token budget, measured against the session's own window.

import { execFileSync } from "node:child_process";
import { kitCommand } from "../shared/command.js";

/**
 * What each session of the CLI last said that it runs on, which can end in "[1m]" where replies do not.
 * @type {Map<string, string>}
 */
export const sessionModels = new Map();

/**
 * Windows by model: the CLI's own word once it has given it, and until then the table's.
 * @type {Map<string, number | null>}
 */
export const windows = new Map();

/** @param {string | undefined} model */
function windowOf(model) {
  const configured = Number.parseInt(process.env.CONTEXT_WINDOW ?? "", 10);
  if (configured > 0) return configured;
  if (!model) return null;
  if (!windows.has(model)) windows.set(model, lookUp(model));
  return windows.get(model);
}

/**
 * This blocks for a few milliseconds, once per model; upstream's callers cannot wait for a promise.
 * @param {string} model
 */
function lookUp(model) {
  if (/^\s*(1|true|yes|on)\s*$/i.test(process.env.CLAUDE_CODE_DISABLE_1M_CONTEXT ?? "")) return 200_000;
  if (model.endsWith("[1m]")) return 1_000_000;
  try {
    const args = ["table", "--json", "--", model];
    const table = execFileSync(kitCommand("cloudcli-models"), args, { encoding: "utf8", stdio: "pipe", timeout: 5000 });
    return JSON.parse(table).models[0].window;
  } catch {
    return null; // not in the table
  }
}

/**
 * @param {import("./reading.js").Reading | null} reading
 * @param {string | undefined} model
 */
export function budget(reading, model) {
  const total = windowOf(model);
  if (!reading?.context) return { used: null, total };
  const { context, output, usage } = reading;
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  const cacheCreationTokens = usage.cache_creation_input_tokens ?? 0;
  return {
    used: context + output,
    total,
    inputTokens: context,
    outputTokens: output,
    cacheReadTokens,
    cacheCreationTokens,
    cacheTokens: cacheReadTokens + cacheCreationTokens,
    breakdown: { input: context, output },
  };
}
