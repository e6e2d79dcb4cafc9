// Admits a message while a run is going, and shows where each one stands, live and in history.

/** @import {Next} from "../shared/hooks.js" */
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
      ...marked({ kind: "text", role: "user", content: text, images, files }, "pending"),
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
      chat.emit({ ...marked(bubble, midTurn ? "taken" : "late"), settles });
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

/**
 * History is sorted by time, and a steer's is when it was typed, which can be long before the model read it.
 * @param {any[]} rows in the transcript's order
 */
export function placeSteers(rows) {
  let latest = "";
  return rows.map((row) => {
    if (row.timestamp > latest) latest = row.timestamp;
    return isSteer(row) ? { ...row, timestamp: latest } : row;
  });
}

/**
 * Wraps normalizeMessage.
 * @param {Next} next @param {any} row @param {string} sessionId
 */
export function drawSteer(next, row, sessionId) {
  if (!isSteer(row)) return next(row, sessionId);
  const { timestamp, attachment } = row;
  const uuid = attachment.source_uuid ?? row.uuid;
  const bubbles = next(
    { type: "user", uuid, timestamp, message: { role: "user", content: attachment.prompt } },
    sessionId,
  );
  return bubbles.map((/** @type {object} */ bubble) => marked(bubble, "taken"));
}

/** Task notices and other sessions' messages are queued in the same way, and are not the user speaking. @param {any} row */
function isSteer(row) {
  const { type, commandMode, isMeta, origin } = row?.attachment ?? {};
  return type === "queued_command" && commandMode === "prompt" && !isMeta && (origin?.kind ?? "human") === "human";
}

/**
 * A turn cannot be resumed from its middle, so a steer gets no anchor to edit or fork from.
 * @param {object} bubble @param {"pending" | "taken" | "late"} state
 */
function marked(bubble, state) {
  return { ...bubble, transcriptAnchorId: undefined, kit: { type: "steer", state } };
}
