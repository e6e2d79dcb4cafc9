/**
 * Draws messages that were taken together as history will, under the same id, so that the browser shows them once.
 * The CLI records them as one, under the last one's id.
 * @param {import("./conversation.js").Message[]} messages
 * @param {number} latestRowAt the time on the row that they follow
 * @returns {object[]}
 */
export function asInHistory(messages, latestRowAt) {
  const { frame, context, sentAt } = messages[messages.length - 1];
  const contents = messages.map((message) => message.frame.message.content);
  const content = contents.every((part) => typeof part === "string")
    ? contents.join("\n")
    : contents.flatMap((part) => (typeof part === "string" ? { type: "text", text: part } : part));
  // Not the present time: a command's output can be older than that by now.
  const timestamp = new Date(Math.max(sentAt, latestRowAt)).toISOString();
  return context.normalizeMessage({ ...frame, message: { role: "user", content }, timestamp });
}
