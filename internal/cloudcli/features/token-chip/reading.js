// What counts as a reading of the context. transcript.ReadContext is the same rule in Go, and both run one table of cases.

/** @typedef {{usage: Claude.Usage, context: number, output: number, model?: string, compacted?: true}} Reading */

const promptCounters = /** @type {const} */ ([
  "input_tokens",
  "cache_creation_input_tokens",
  "cache_read_input_tokens",
]);

/**
 * @param {Claude.Row | undefined} frame from the live stream or a transcript
 * @returns {Reading | null} null when the reading before still stands
 */
export function readContext(frame) {
  if (!frame || frame.isSidechain === true || frame.parent_tool_use_id) return null;
  switch (frame.type) {
    case "assistant":
      return frame.message?.model === "<synthetic>" ? null : readCall(frame.message?.usage, frame.message?.model);
    case "stream_event":
      // The CLI makes up an end with no reason, and zeros for unknown counters, for a message that was cut off.
      if (frame.event?.delta?.stop_reason === null) return null;
      return frame.event?.type === "message_delta" ? readCall(frame.event.usage) : null;
    case "result":
      return readCall(lastMessage(frame.usage));
    case "system": {
      if (frame.subtype !== "compact_boundary") return null;
      const kept = frame.compactMetadata?.postTokens ?? frame.compact_metadata?.post_tokens;
      return { usage: {}, context: Math.max(Number(kept) || 0, 0), output: 0, compacted: true };
    }
  }
  return null;
}

/**
 * @param {Claude.Usage | undefined} whole
 * @param {string} [model]
 */
function readCall(whole, model) {
  const usage = lastMessage(whole) ?? whole;
  if (!usage || prompt(whole) === 0 || prompt(usage) === 0) return null;
  return { usage, context: prompt(usage), output: Number(usage.output_tokens) || 0, model };
}

/**
 * Zero unless all three counters are given: without the cache's, the input is just the uncached remainder.
 * @param {Claude.Usage | undefined} usage
 */
function prompt(usage) {
  const counts = promptCounters.map((name) => usage?.[name] ?? -1);
  return counts.every((count) => Number.isSafeInteger(count) && count >= 0) ? counts[0] + counts[1] + counts[2] : 0;
}

/** @param {Claude.Usage | undefined} usage */
function lastMessage(usage) {
  const iterations = Array.isArray(usage?.iterations) ? usage.iterations : [];
  return iterations.findLast((each) => each?.type === "message" || each?.type === "fallback_message");
}
