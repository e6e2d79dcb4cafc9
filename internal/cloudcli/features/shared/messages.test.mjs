import assert from "node:assert/strict";
import { test } from "node:test";
import { chosenSetting } from "./messages.js";

const cases = [
  ["model", "Sonnet ", "Set model to `Sonnet 5.6` for this session only", "sonnet"],
  ["model", "Opus[1M]", "Set model to `Opus 5.6` for this session only", "opus[1m]"],
  ["model", "Team-Model", "Set model to `Team-Model` for this session only", "Team-Model"],
  ["model", "", "Current model: `Sonnet 5.6`", undefined],
  ["effort", "MAX", "Set effort level to max (this session only): Maximum capability", "max"],
  ["effort", "auto", "Effort level set to auto (this session only)", "default"],
  ["effort", "ultracode", "Ultracode on (this session only): dynamic workflows. Effort stays medium.", "ultracode"],
  ["effort", "ultracode off", "Ultracode off. Effort stays medium.", "medium"],
  ["effort", "bogus", "Unknown option: bogus. Options: low, medium, high", undefined],
  ["recap", "", "Set effort level to max", undefined],
];

for (const [command, args, text, value] of cases) {
  test(`/${command} ${args} chooses ${value}`, () => {
    const content = `<local-command-stdout>${text}</local-command-stdout>`;
    const chosen = chosenSetting({ type: "system", content, commandRun: { command, args } });
    assert.deepEqual(chosen, value && { setting: command, value });
  });
}
