import { change } from "../chat-settings/change.js";
import { chosenSetting } from "../shared/messages.js";

/**
 * @param {object[]} messages
 * @param {Claude.Row} frame
 * @param {import("../shared/messages.js").Run} run
 */
export function live(messages, frame, { sessionId }) {
  const chosen = chosenSetting(frame);
  if (chosen) change(sessionId, chosen.setting, chosen.value, { quietly: true });
  return messages;
}
