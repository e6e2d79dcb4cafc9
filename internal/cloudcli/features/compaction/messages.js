// The messages that stand for a compaction, live and in history.

import { duration, tokenCount } from "../shared/format.js";
import { sentence } from "../shared/messages.js";

/** @param {Claude.Row | undefined} row */
export const isBoundary = (row) => row?.type === "system" && row.subtype === "compact_boundary";

/**
 * @param {Claude.Row} frame
 * @param {string} sessionId
 */
export function running(frame, sessionId) {
  return sentence(frame, sessionId, "Compacting conversation…", { type: "compaction", state: "running" });
}

/**
 * @param {Claude.Row} boundary a frame, which spells its metadata one way, or a transcript row, which spells it another
 * @param {string} sessionId
 * @param {string} summary
 */
export function finished(boundary, sessionId, summary) {
  const meta = boundary.compact_metadata ?? boundary.compactMetadata ?? {};
  const counts = [meta.pre_tokens ?? meta.preTokens, meta.post_tokens ?? meta.postTokens];
  const [before, after] = counts.map((count = 0) => (count > 0 ? tokenCount(count) : "—"));
  const ms = meta.duration_ms ?? meta.durationMs ?? -1;
  const parts = [
    "Compacted",
    meta.trigger,
    counts.some(Boolean) && `${before} → ${after} tokens`,
    ms >= 0 && duration(ms),
  ];
  // The CLI adds notes of its own for the model.
  const shown = summary.replace(/<system-reminder>.*?(<\/system-reminder>|$)\s*/gs, "");
  return sentence(boundary, sessionId, parts.filter(Boolean).join(" · "), {
    type: "compaction",
    state: "done",
    summary: shown,
  });
}

/**
 * @param {{uuid: string}} row
 * @param {string} sessionId
 * @param {string} error what the CLI said
 */
export function unfinished(row, sessionId, error) {
  const reason = error.replace(/^(Error during compaction|Error): /, "");
  if (/cancel|abort/i.test(reason)) return stopped(row, sessionId);
  return sentence(row, sessionId, `Compaction failed · ${reason}`, { type: "compaction", state: "failed" });
}

/**
 * @param {{uuid: string}} row
 * @param {string} sessionId
 */
export function stopped(row, sessionId) {
  return sentence(row, sessionId, "Compaction stopped", { type: "compaction", state: "stopped" });
}
