// Admits a message while a run is going, and shows where each one stands.

import { asSteer } from "../history/steers.js";

/** @import {Message, Watcher} from "../turns/conversation.js" */

/**
 * Where upstream would refuse a second run, gives it one whose message joins the
 * first. Upstream still checks the attachments and records the model.
 * @param {any} registry @param {{type?: string}} data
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

  // The bubbles get the ids that history will give them, so the browser shows each once.
  taken(chat, messages, midTurn) {
    const { frame, context, sentAt } = joined(messages);
    // Not the present time: a command's output can be older than that by now.
    const timestamp = new Date(Math.max(sentAt, chat.latestRowAt)).toISOString();
    const settles = messages.filter((message) => !message.watcher).map(({ text }) => text);
    for (const { id } of messages) chat.withdraw(id);
    for (const bubble of context.normalizeMessage({ ...frame, timestamp })) {
      chat.emit({ ...asSteer(bubble, midTurn ? "taken" : "late"), settles });
    }
  },

  returned: (chat, { id }) => chat.withdraw(id),
};

/**
 * The CLI records the messages that start a turn together as one, under the last one's id.
 * @param {Message[]} messages
 */
function joined(messages) {
  const last = messages[messages.length - 1];
  const contents = messages.map(({ frame }) => frame.message.content);
  const content = contents.every((part) => typeof part === "string")
    ? contents.join("\n")
    : contents.flatMap((part) => (typeof part === "string" ? { type: "text", text: part } : part));
  return { ...last, frame: { ...last.frame, message: { role: "user", content } } };
}
