import { budget, sessionModels, windows } from "./budget.js";
import { readContext } from "./reading.js";

/**
 * @param {unknown} _upstreams
 * @param {Claude.Row} frame
 * @returns {object | null} what to publish, if anything
 */
export function liveBudget(_upstreams, frame) {
  if (frame.subtype === "init" && !frame.parent_tool_use_id) sessionModels.set(frame.session_id, frame.model);
  for (const [model, usage] of Object.entries(frame.modelUsage ?? {})) {
    if (usage.contextWindow > 0) windows.set(model, usage.contextWindow);
  }
  const reading = readContext(frame);
  if (!reading && frame.type !== "conversation_reset") return null;
  return budget(reading, sessionModels.get(frame.session_id) ?? reading?.model);
}
