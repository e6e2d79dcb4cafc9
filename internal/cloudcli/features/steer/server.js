// Admits a message while a run is going, and shows where each one stands.

import { asSteer } from "../history/steers.js";

/** @import {Watcher} from "../turns/message.js" */

/**
 * Where upstream would refuse a second run, gives it one whose message joins the
 * first. Upstream still checks the attachments and records the model.
 * @param {Upstream.Scope["chatRunRegistry"]} registry @param {{type?: string}} data
 */
export function joinIfRunning(registry, data) {
  return {
    /** @param {{provider: string}} input */
    startRun(input) {
      const joins = input.provider === "claude" && data.type === "chat.send";
      return registry.startRun(input) ?? (joins ? { writer: { watcher } } : null);
    },
  };
}

/** @type {Watcher} */
const watcher = {
  pending(chat, { id, text, options: { images, files } }) {
    chat.stand(id, {
      ...asSteer({ kind: "text", role: "user", content: text, images, files }, "pending"),
      settles: [text],
    });
  },

  taken(chat, messages, midTurn) {
    const settles = messages.filter((message) => !message.watcher).map(({ text }) => text);
    for (const { id } of messages) chat.withdraw(id);
    for (const bubble of chat.bubbles(messages)) {
      chat.emit({ ...asSteer(bubble, midTurn ? "taken" : "late"), settles });
    }
  },

  returned: (chat, { id }) => chat.withdraw(id),
};
