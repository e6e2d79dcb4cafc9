// A process's background work, and the wait for it that begins when the chat falls idle.

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} type
 * @property {string} description
 * @property {number} startedAt
 * @property {number | null} deadline When the time it was granted runs out.
 *
 * @typedef {'reported' | 'continued' | 'stopped' | 'replaced' | 'silent'} WaitOutcome
 * @typedef {{since: number, until: number | null}} Wait
 *
 * @typedef {object} WorkEffects
 * @property {() => number} now
 * @property {(tasks: Task[], wait: Wait | null) => void} showWork
 * @property {(outcome: WaitOutcome, waitedMs: number, tasks: Task[]) => void} endWait
 */

export class Work {
  /** @type {Task[]} */
  tasks = [];
  /** @type {number | null} */
  #waitingSince = null;
  #effects;

  /** @param {WorkEffects} effects */
  constructor(effects) {
    this.#effects = effects;
  }

  /** @returns {Wait | null} */
  get wait() {
    if (this.#waitingSince === null) return null;
    const deadlines = this.tasks.map((task) => task.deadline ?? Infinity);
    const until = Math.max(this.#waitingSince, ...deadlines);
    return { since: this.#waitingSince, until: until === Infinity ? null : until };
  }

  /** Does nothing if there is no task, or the wait has begun. */
  beginWait() {
    if (this.tasks.length > 0) this.#waitingSince ??= this.#effects.now();
  }

  /** The tasks go on. @param {WaitOutcome} outcome */
  endWait(outcome) {
    if (this.#waitingSince === null) return;
    this.#effects.endWait(outcome, this.#effects.now() - this.#waitingSince, this.tasks);
    this.#waitingSince = null;
  }

  /** The tasks are over, which the chat is told even in the middle of a turn. @param {WaitOutcome} outcome */
  end(outcome) {
    this.beginWait();
    this.endWait(outcome);
    this.tasks = [];
  }

  show() {
    // An emptied list keeps its row until the report begins.
    if (this.tasks.length > 0 || this.#waitingSince === null) this.#effects.showWork(this.tasks, this.wait);
  }
}
