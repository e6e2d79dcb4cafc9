/** @import { Holder, View } from "./types" */

/** A span of time in its largest units. @param {number} milliseconds */
export function span(milliseconds) {
  const minutes = Math.max(0, Math.floor(milliseconds / 60_000));
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return hours > 0 ? `${hours}h ${minutes % 60}m` : `${minutes}m`;
}

/** @param {string} time */
export function ago(time, now = Date.now()) {
  const age = now - Date.parse(time);
  return age < 60_000 ? "just now" : `${span(age).split(" ")[0]} ago`;
}

/** Never 100% while something is left, nor 0% once something is used. @param {number | null} fraction */
export function percent(fraction) {
  if (fraction === null) return "–";
  if (fraction > 0 && fraction < 0.005) return "<1%";
  return `${Math.min(Math.round(fraction * 100), fraction < 1 ? 99 : Infinity)}%`;
}

/** @param {number} count */
export const compact = (count) => count.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {string} path */
export const baseName = (path) => path.split("/").at(-1) || path;

/** @param {string} path @param {string} dir @param {string} prefix what stands for dir */
export function within(path, dir, prefix) {
  return path.startsWith(`${dir}/`) ? prefix + path.slice(dir.length + 1) : path;
}

/** @param {View} session */
export function modelLabel({ model, effort }) {
  return [model.replace(/^.*\|/, "") || "Default model", effort].filter(Boolean).join(" · ");
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const terminalCodes = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;

/** A command's output without its colour codes, and with a line for each that it redrew. @param {string} text */
export const plainOutput = (text) => text.replace(terminalCodes, "").replace(/\r\n?/g, "\n");

/** An attachment's name without the hub's prefix. @param {string} stored */
export const fileName = (stored) => stored.slice(stored.indexOf("-") + 1);

/** @param {Holder} holder */
export const holderLabel = ({ place, working }) => `${working ? "Working" : "Open"} in ${place}`;

/**
 * The mark beside a session, or null. The list is ordered by rank.
 * @param {View} session
 */
export function markOf(session) {
  if (session.state === "waiting" || (session.state === "idle" && session.question && session.unread)) {
    return { kind: "needs-you", label: "Needs you", rank: 2 };
  }
  if (session.state !== "idle") {
    const label = { running: "Running", stopping: "Stopping", background: "Background task" }[session.state];
    return { kind: "running", label, rank: 1 };
  }
  if (session.holder) return { kind: "held", label: holderLabel(session.holder), rank: Number(session.holder.working) };
  if (session.outcome === "failed") return { kind: "failed", label: "Failed", rank: 0 };
  if (session.outcome === "cut") return { kind: "failed", label: "Cut off", rank: 0 };
  return session.unread ? { kind: "finished", label: "Finished", rank: 0 } : null;
}
