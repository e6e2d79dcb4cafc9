// Turns the SDK's partial messages into the frames that CloudCLI has for streamed text.

/** @import {Next} from "../shared/hooks.js" */

/**
 * Only a chat is read as it is written; the agent API's callers get whole messages as before.
 * @param {object} options @param {Upstream.Writer} writer
 */
export function askForDeltas(options, writer) {
  return writer?.isWebSocketWriter ? { ...options, includePartialMessages: true } : options;
}

/**
 * Wraps normalizeMessage.
 * @param {Next<Upstream.Frame[]>} next @param {Claude.Row} frame @param {string} sessionId
 */
export function unwrapDeltas(next, frame, sessionId) {
  const messages = next(frame, sessionId);
  const fields = frame?.parent_tool_use_id ? undefined : streamFields(frame, messages);
  return fields
    ? [next.scope.createNormalizedMessage({ ...fields, sessionId, provider: "claude" }), ...messages]
    : messages;
}

/** @param {Claude.Row} frame @param {Upstream.Frame[]} messages */
function streamFields(frame, messages) {
  const event = (frame?.type === "stream_event" && frame.event) || {};
  if (event.content_block?.type === "text") return { kind: "status", streamBegins: true };
  if (event.delta?.type === "text_delta") return { kind: "stream_delta", content: event.delta.text };
  // The whole text comes before the block's own stop event. Transcript rows have no session_id.
  const streamed = frame?.type === "assistant" && frame.session_id && frame.message?.model !== "<synthetic>";
  return streamed && messages.some(({ kind }) => kind === "text") ? { kind: "stream_end" } : undefined;
}

/**
 * Wraps decorateAndRecordEvent. When a run's replay buffer is full, deltas go
 * first: the whole text follows them anyway.
 * @param {Next} next @param {Upstream.Run} run @param {unknown} message
 */
export function makeRoom(next, run, message) {
  if (run.provider === "claude" && run.events.length >= next.scope.MAX_BUFFERED_EVENTS_PER_RUN) {
    const oldest = run.events.findIndex((event) => event.kind === "stream_delta");
    if (oldest >= 0) run.events.splice(oldest, 1);
  }
  return next(run, message);
}
