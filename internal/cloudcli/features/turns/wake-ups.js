// Wake-ups and cron jobs die with the process, but the CLI's task list leaves
// them out. They are read from the tools' results: a Stop hook would list them,
// but the row that it adds to the transcript breaks CloudCLI's editing of messages.

import { blocksOf } from "../shared/messages.js";

/** @import {Task} from "./work.js" */

const TOOLS = new Set(["ScheduleWakeup", "CronCreate", "CronDelete"]);
/** A process has one wake-up at most; a new one replaces it. */
const WAKE_UP = "wake-up";

export class WakeUps {
  /** @type {Map<string, Task>} */
  #scheduled = new Map();
  /** @type {Map<string, Claude.Block>} */
  #calls = new Map();

  get tasks() {
    return [...this.#scheduled.values()];
  }

  /**
   * Reads one SDK frame, and says whether the schedule changed.
   * @param {Claude.Row} frame @param {number} now
   */
  read(frame, now) {
    if (frame.subtype === "init") return this.#dropFired(now);
    if (frame.type === "assistant") {
      for (const block of blocksOf(frame)) if (TOOLS.has(block.name)) this.#calls.set(block.id, block);
    }
    const call = this.#calls.get(blocksOf(frame)[0]?.tool_use_id);
    const result = frame.tool_use_result;
    // A call that failed has a string for its result.
    if (!call || typeof result !== "object") return false;

    const id = call.name === "ScheduleWakeup" ? WAKE_UP : result.id;
    if (call.name === "CronDelete" || result.stopped) return this.#scheduled.delete(id);
    this.#scheduled.set(id, {
      id,
      type: id === WAKE_UP ? WAKE_UP : "cron",
      description: String(call.input?.reason ?? call.input?.prompt),
      startedAt: now,
      deadline: result.recurring ? null : (result.scheduledFor ?? result.nextFireAt ?? null),
    });
    return true;
  }

  /** @param {number} now */
  #dropFired(now) {
    const fired = this.tasks.filter(({ deadline }) => deadline !== null && deadline <= now);
    for (const { id } of fired) this.#scheduled.delete(id);
    return fired.length > 0;
  }
}
