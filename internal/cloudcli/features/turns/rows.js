// The rows that tell of background work, of retries and of messages that came back.

import { duration } from "../shared/format.js";

/** @import {Task, Wait, WaitOutcome} from "./work.js" */

/** Typed in a chat, this is Stop. CloudCLI's own page has no button for it during a wait. */
export const STOP_COMMAND = "/stop";

/** @param {Task[]} tasks @param {Wait | null} wait */
export function workRow(tasks, wait) {
  const lines = tasks.map(({ type, description }) => `${type} · ${description}`);
  if (!wait) {
    const what = tasks.length === 1 ? tasks[0].description : count(tasks, "task");
    const since = Math.min(...tasks.map(({ startedAt }) => startedAt));
    const text = `Running in the background · ${what}`;
    return kitRow(text, { type: "work", text, since, lines });
  }
  const limit = wait.until === null ? "" : ` · up to ${duration(wait.until - wait.since).replace(/ 0[ms]$/, "")}`;
  const text = `Waiting on ${count(tasks, "background task")}${limit}`;
  const kit = { type: "work", text, waiting: true, since: wait.since, until: wait.until ?? undefined, lines };
  return kitRow(`${text}. Send ${STOP_COMMAND} to end the work.`, kit);
}

/** @param {WaitOutcome} outcome @param {number} waitedMs @param {Task[]} tasks */
export function waitEndedRow(outcome, waitedMs, tasks) {
  const waited = duration(waitedMs);
  const stopped = tasks.length > 0 ? `Stopped ${count(tasks, "background task")}` : "Stopped waiting";
  const sentences = {
    reported: `Background work reported back after ${waited}`,
    continued: `Continued in the same process · ${count(tasks, "task")} still running`,
    stopped,
    replaced: `${stopped} · an edited message needs a new process`,
    silent: `Background work never reported back · waited ${waited}`,
  };
  return kitRow(sentences[outcome], { type: "wait-ended", outcome });
}

/** @type {Record<string, string>} */
const API_FAULTS = { overloaded: "is overloaded", rate_limit: "says that a rate limit is reached" };

/** @param {Claude.Row} retry @param {number} since when the first attempt failed */
export function retryRow({ error = "", error_status: status, attempt, max_retries: most }, since) {
  const fault = status ? `${API_FAULTS[error] ?? "gave an error"} (${status})` : "does not answer";
  const text = `The model's API ${fault}. Trying again: ${attempt} of ${most}`;
  return kitRow(text, { type: "warning", since });
}

export function terminatedRow() {
  return kitRow("Stopped: the session was taken over, or Claude Code was ended from outside", { type: "warning" });
}

/** @param {import("./message.js").Returned} message */
export function returnedRow({ id, text, anchorId, reason, timestamp }) {
  return {
    ...kitRow(`${reason}.\n\n${text}`, { type: "returned", reason, text, anchorId }),
    id: `${id}_returned`,
    timestamp,
  };
}

/** @param {string} content @param {object} kit */
function kitRow(content, kit) {
  return { kind: "text", role: "assistant", content, kit };
}

/** @param {unknown[]} things @param {string} noun */
function count(things, noun) {
  return `${things.length} ${noun}${things.length === 1 ? "" : "s"}`;
}
