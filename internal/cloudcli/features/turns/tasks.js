// The work a process has outstanding: the CLI's own task list, with the time
// each task was granted, and the wake-ups that the CLI keeps off that list.

import { blocksOf } from "../shared/messages.js";
import { WakeUps } from "./wake-ups.js";

/** @import {Task} from "./work.js" */

export class TaskList {
  /** @type {Omit<Task, 'deadline'>[]} */
  #listed = [];
  #wakeUps = new WakeUps();
  /** Time limits in ms, by tool call until the task is known, then by task. @type {Map<string, number>} */
  #limits = new Map();

  /** @returns {Task[]} */
  get tasks() {
    const listed = this.#listed.map((task) => {
      const limit = this.#limits.get(task.id);
      return { ...task, deadline: limit ? task.startedAt + limit : null };
    });
    return [...listed, ...this.#wakeUps.tasks];
  }

  /**
   * Reads one SDK frame, and says whether the tasks changed.
   * @param {Claude.Row} frame
   * @param {number} now
   */
  read(frame, now) {
    if (this.#wakeUps.read(frame, now)) return true;
    if (frame.subtype === "background_tasks_changed") {
      this.#replace(frame.tasks, now);
      return true;
    }
    if (frame.subtype === "task_started") return this.#grant(frame.task_id, this.#limits.get(frame.tool_use_id));
    // A Monitor can be granted less than it asked for.
    const granted = frame.tool_use_result;
    if (granted?.taskId && !granted.persistent) return this.#grant(granted.taskId, granted.timeoutMs);
    if (frame.type === "assistant") this.#readToolCalls(blocksOf(frame));
    return false;
  }

  /** @param {Claude.Row["tasks"]} tasks @param {number} now */
  #replace(tasks, now) {
    this.#listed = tasks
      .filter((task) => !task.ambient)
      .map((task) => ({
        id: task.task_id,
        type: task.task_type,
        description: String(task.description),
        startedAt: task.start_time ?? this.#listed.find((known) => known.id === task.task_id)?.startedAt ?? now,
      }));
  }

  /** @param {Claude.Block[]} blocks */
  #readToolCalls(blocks) {
    for (const { id, name, input } of blocks) {
      if (name === "Bash" && input?.run_in_background) this.#grant(id, input.timeout);
    }
  }

  /** @param {string} id @param {unknown} limit */
  #grant(id, limit) {
    if (typeof limit !== "number" || limit <= 0) return false;
    this.#limits.set(id, limit);
    return true;
  }
}
