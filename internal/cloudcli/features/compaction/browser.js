import { renderers, row } from "../rows/row.js";
import { replaceRows } from "../shared/session-store.js";

/** @type {Record<string, import("../rows/row.js").Row["tone"]>} */
const tones = { done: "done", stopped: "warn", failed: "failed" };

/**
 * Nothing reports real progress, so this eases towards 95% and never gets there early.
 * @param {number} elapsed in ms
 */
const estimate = (elapsed) => Math.min(95, Math.round((1 - Math.exp(-elapsed / 90_000)) * 100));

renderers.set("compaction", ({ content, timestamp, kit }) => {
  if (kit.state === "running")
    return row({ tone: "live", text: content, since: Date.parse(timestamp), percent: estimate });
  const details = kit.summary ? { label: "Full summary", markdown: kit.summary } : undefined;
  return row({ tone: tones[kit.state], text: content, details });
});

/**
 * @param {boolean} skip
 * @param {Upstream.Frame} frame
 * @param {Upstream.Store} store
 */
export function supersede(skip, frame, store) {
  const replaced = frame.kit?.type === "compaction" && frame.kit.replaces;
  if (replaced) replaceRows(store, frame.sessionId, (old) => old.id === replaced);
  // A tab that was offline when the compaction ended gets its outcome from history.
  if (frame.kind === "complete" || (frame.kind === "chat_subscribed" && !frame.isProcessing)) {
    replaceRows(store, frame.sessionId, (old) => old.kit?.type === "compaction" && old.kit.state === "running");
  }
  return skip;
}
