import assert from "node:assert/strict";
import { test } from "node:test";
import { LiveSettings } from "./live-settings.js";

const on = (model) => ({ model, allowedTools: [], disallowedTools: [] });
const switchedToHaiku = {
  local_command_source: "<local-command-stdout>Set model to Haiku</local-command-stdout>",
  local_command_run: { command: "model", args: "haiku" },
};

test("after /model, the CLI is told the composer's model only if that is another", async () => {
  const told = [];
  const query = { setModel: async (model) => told.push(model), setPermissionMode: async () => {} };
  const settings = new LiveSettings(on("sonnet"));
  await settings.apply(query, on("sonnet"));
  settings.read(switchedToHaiku);
  await settings.apply(query, on("haiku"));
  assert.deepEqual(told, []);
  await settings.apply(query, on("sonnet"));
  assert.deepEqual(told, ["sonnet"]);
});
