// Which turn is a chat's process in, and is anyone owed an answer? This state
// machine decides; it does no I/O. A *turn* is the CLI's unit (init to result).
// A *run* is CloudCLI's (busy to `complete`) and covers turns that follow at once.

/** How long the CLI gets to answer an interrupt before it counts as frozen. */
export const STOP_MS = 2000;
/** How long the CLI gets to exit once its input has ended. */
export const EXIT_MS = 10_000;
/** The CLI can start a report just after a result, and cannot ask permission if input has ended. */
export const LINGER_MS = 3000;
/** How long a report may take to begin after its task has ended or run out of time. */
export const REPORT_MS = 30_000;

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
 * @typedef {{aborted: boolean, failed: boolean, report: boolean}} RunOutcome
 * @typedef {{id: string, needsNewProcess?: boolean}} Sendable
 */

/**
 * What the machine asks of the world. An effect never calls back synchronously.
 * @template M
 * @typedef {object} Effects
 * @property {() => number} now
 * @property {(at: number | null) => void} wakeAt Call `wake` then; replaces the last request.
 * @property {() => void} openRun
 * @property {(outcome: RunOutcome) => void} completeRun
 * @property {(message: M) => void} spawn Answered by `ready`, and in the end by `exited`.
 * @property {(message: M) => void} prepare Answered by `prepared` or `refused`.
 * @property {(message: M) => void} push Answered by `queued`, then `taken`.
 * @property {(messages: M[], midTurn: boolean) => void} deliver The model has these now.
 * @property {(message: M, reason: string) => void} giveBack
 * @property {(messages: M[]) => void} leaveInDoubt A killed process may have taken these; give back those that it did not save.
 * @property {(tasks: Task[]) => void} interrupt Answered by `interrupted`.
 * @property {() => void} endInput
 * @property {() => void} kill No event but `exited` follows.
 * @property {(tasks: Task[], wait: Wait | null) => void} showWork
 * @property {(outcome: WaitOutcome, waitedMs: number, tasks: Task[]) => void} endWait
 */

/** @template {Sendable} M */
export class Turns {
  /** @type {'none' | 'starting' | 'open' | 'closing' | 'killed'} */
  #process = "none";
  /** @type {RunOutcome | null} */
  #run = null;
  /** @type {{message: M, stage: 'new' | 'preparing' | 'pushed' | 'queued' | 'taken'}[]} */
  #outbox = [];
  /** @type {Task[]} */
  #tasks = [];
  /** @type {number | null} */
  #waitingSince = null;
  /** @type {{at: number, unanswered: number} | null} */
  #stopping = null;
  /** 'promised' follows a result that only announces the next turn. @type {'none' | 'running' | 'promised'} */
  #turn = "none";
  #prompts = 0;
  #hadTasks = false;
  /** The process was told to stop, so it may not start anything more. */
  #dismissed = false;
  /** When the turn, the task list or the process last changed; timeouts count from here. */
  #changedAt = 0;
  #effects;

  /** @param {Effects<M>} effects */
  constructor(effects) {
    this.#effects = effects;
  }

  /** True when there is no process and no run, so the machine can be dropped. */
  get finished() {
    return this.#process === "none" && !this.#run;
  }

  get stoppable() {
    return this.#run !== null || this.#waitingSince !== null;
  }

  /** @param {M} message */
  send(message) {
    if (this.#stopping) {
      this.#effects.giveBack(message, "the chat was stopping");
      return;
    }
    this.#openRun().report = false;
    if (message.needsNewProcess && this.#process === "open") this.#abandonWork("replaced");
    this.#outbox.push({ message, stage: "new" });
    this.#advance();
  }

  /** Ends the turn and the background work. */
  stop() {
    if (!this.stoppable || this.#stopping) return;
    this.#openRun().aborted = true;
    this.#stopping = { at: this.#effects.now(), unanswered: 0 };
    this.#dismissed = this.#process !== "none";
    this.#interruptIfStopping();
    this.#endWork("stopped");
    if (this.#process === "starting" || (this.#process === "closing" && this.#turn !== "none")) this.#kill();
    this.#advance();
  }

  ready() {
    if (this.#process === "starting") this.#process = "open";
    this.#advance();
  }

  /** @param {string} id */
  prepared(id) {
    const entry = this.#find(id);
    if (entry && !this.#stopping) {
      entry.stage = "pushed";
      this.#effects.push(entry.message);
    }
    this.#advance();
  }

  /** The message will not reach the model. @param {string} id @param {string} reason */
  refused(id, reason) {
    const entry = this.#find(id);
    if (entry && entry.stage !== "taken") {
      this.#outbox = this.#outbox.filter((other) => other !== entry);
      this.#effects.giveBack(entry.message, this.#stopping ? "the chat was stopped" : reason);
      if (this.#run && this.#turn === "none" && this.#outbox.length === 0) this.#run.failed = true;
    }
    this.#advance();
  }

  /** @param {string} id */
  queued(id) {
    const entry = this.#find(id);
    if (entry) entry.stage = "queued";
    // An interrupt can overtake a message written just before it.
    this.#interruptIfStopping();
    this.#advance();
  }

  /** @param {string} id */
  taken(id) {
    const entry = this.#find(id);
    if (entry) entry.stage = "taken";
    if (this.#turn === "running") this.#deliverTaken(true);
    this.#advance();
  }

  turnStarted() {
    if (this.#dismissed && this.#process === "closing") {
      this.#kill();
      this.#advance();
      return;
    }
    const byUser = this.#outbox.some((entry) => entry.stage === "taken");
    this.#openRun();
    this.#turn = "running";
    this.#endWait(byUser ? "continued" : "reported");
    this.#deliverTaken(false);
    this.#interruptIfStopping();
    this.#advance();
  }

  /** /compact announces its turn only once the work is done. */
  compacting() {
    if (this.#outbox.some((entry) => entry.stage === "taken")) this.turnStarted();
  }

  /** @param {{failed: boolean, moreFollows: boolean}} result */
  turnEnded({ failed, moreFollows }) {
    if (!moreFollows) this.#deliverTaken(false);
    this.#turn = moreFollows && this.#run ? "promised" : "none";
    if (failed && this.#run) this.#run.failed = true;
    this.#changed();
  }

  /** @param {Task[]} tasks */
  tasksChanged(tasks) {
    if (this.#process !== "open") return;
    this.#tasks = tasks;
    this.#hadTasks ||= tasks.length > 0;
    if (tasks.length > 0) this.#interruptIfStopping();
    this.#changed();
  }

  /** A background agent can ask with no turn running, and `complete` would clear its prompt. */
  promptOpened() {
    if (this.#dismissed) return;
    this.#prompts++;
    this.#openRun();
    this.#advance();
  }

  promptClosed() {
    this.#prompts = Math.max(0, this.#prompts - 1);
    this.#changed();
  }

  interrupted() {
    if (this.#stopping) this.#stopping.unanswered--;
    this.#advance();
  }

  /** @param {string} [finalReason] when no other process can follow */
  exited(finalReason) {
    const expected = !finalReason && (this.#process === "closing" || this.#process === "killed");
    if (this.#run && (!expected || this.#turn === "running")) this.#run.failed = true;
    this.#forgetProcess("none");
    this.#endWork("silent");
    // After a planned exit the outbox holds messages that were waiting for the next process.
    if (!expected && !this.#stopping) this.#emptyOutbox(finalReason ?? "Claude Code ended before it took the message");
    this.#advance();
  }

  wake() {
    const due = this.#nextTimeout();
    if (due && due.at <= this.#effects.now()) due.act();
    this.#advance();
  }

  #changed() {
    this.#changedAt = this.#effects.now();
    this.#advance();
  }

  /** Does whatever the present state calls for. Every event ends here. */
  #advance() {
    if (this.#stopping) this.#finishStopIfQuiet();
    else this.#feedProcess();

    const idle = !this.#stopping && !this.#busy;
    if (idle && this.#tasks.length > 0) this.#waitingSince ??= this.#effects.now();
    if (idle && this.#process === "open" && !this.#hadTasks) this.#close();
    // An emptied list keeps its row until the report begins.
    if (!this.#stopping && (this.#tasks.length > 0 || this.#waitingSince === null)) {
      this.#effects.showWork(this.#tasks, this.#wait);
    }
    if (idle && this.#run) {
      const outcome = this.#run;
      this.#run = null;
      this.#effects.completeRun({ ...outcome, failed: outcome.failed && !outcome.aborted });
    }
    this.#effects.wakeAt(this.#nextTimeout()?.at ?? null);
  }

  get #busy() {
    return this.#outbox.length > 0 || this.#turn !== "none" || this.#prompts > 0;
  }

  /** @returns {Wait | null} */
  get #wait() {
    if (this.#waitingSince === null) return null;
    const deadlines = this.#tasks.map((task) => task.deadline ?? Infinity);
    const until = Math.max(this.#waitingSince, ...deadlines);
    return { since: this.#waitingSince, until: until === Infinity ? null : until };
  }

  /** Messages go in one at a time, so each meets the settings it was sent with. */
  #feedProcess() {
    const next = this.#outbox.find((entry) => entry.stage === "new" || entry.stage === "preparing");
    if (next && this.#process === "none") {
      this.#process = "starting";
      this.#effects.spawn(next.message);
    } else if (next?.stage === "new" && this.#process === "open") {
      next.stage = "preparing";
      this.#effects.prepare(next.message);
    }
  }

  #finishStopIfQuiet() {
    const inFlight = this.#outbox.some((entry) => entry.stage !== "new" && entry.stage !== "preparing");
    if (this.#process === "killed" && inFlight) {
      this.#effects.leaveInDoubt(this.#outbox.splice(0).map((entry) => entry.message));
    }
    if (this.#process === "open") {
      if (inFlight || this.#turn === "running" || this.#stopping?.unanswered) return;
      this.#close();
    }
    this.#stopping = null;
    this.#turn = "none";
    this.#prompts = 0;
    this.#emptyOutbox("the chat was stopped");
  }

  /** @returns {{at: number, act: () => void} | null} */
  #nextTimeout() {
    const after = (/** @type {number} */ ms, /** @type {() => void} */ act) => ({ at: this.#changedAt + ms, act });
    if (this.#stopping) return { at: this.#stopping.at + STOP_MS, act: () => this.#kill() };
    if (this.#turn === "promised") return after(LINGER_MS, () => (this.#turn = "none"));
    if (this.#process === "closing" && this.#turn === "none") return after(EXIT_MS, () => this.#kill());
    if (this.#process !== "open" || this.#busy) return null;
    const wait = this.#wait;
    if (!wait) return after(LINGER_MS, () => this.#close());
    if (wait.until === null) return null;
    return { at: Math.max(wait.until, this.#changedAt) + REPORT_MS, act: () => this.#abandonWork("silent") };
  }

  #openRun() {
    if (!this.#run) {
      this.#run = { aborted: false, failed: false, report: true };
      this.#effects.openRun();
    }
    return this.#run;
  }

  #interruptIfStopping() {
    if (!this.#stopping || this.#process !== "open") return;
    this.#stopping.unanswered++;
    this.#effects.interrupt(this.#tasks);
  }

  /** @param {WaitOutcome} outcome */
  #abandonWork(outcome) {
    this.#dismissed = true;
    this.#effects.interrupt(this.#tasks);
    this.#endWork(outcome);
    this.#close();
  }

  /** @param {WaitOutcome} outcome */
  #endWork(outcome) {
    if (this.#tasks.length > 0) this.#waitingSince ??= this.#effects.now();
    this.#endWait(outcome);
    this.#tasks = [];
  }

  /** @param {WaitOutcome} outcome */
  #endWait(outcome) {
    if (this.#waitingSince === null) return;
    this.#effects.endWait(outcome, this.#effects.now() - this.#waitingSince, this.#tasks);
    this.#waitingSince = null;
  }

  #close() {
    this.#process = "closing";
    this.#tasks = [];
    this.#changedAt = this.#effects.now();
    this.#effects.endInput();
  }

  #kill() {
    this.#effects.kill();
    this.#forgetProcess("killed");
    this.#tasks = [];
  }

  /** @param {'none' | 'killed'} process */
  #forgetProcess(process) {
    this.#process = process;
    this.#turn = "none";
    this.#prompts = 0;
    this.#hadTasks = false;
    this.#dismissed = false;
  }

  /** @param {boolean} midTurn */
  #deliverTaken(midTurn) {
    const taken = this.#outbox.filter((entry) => entry.stage === "taken").map((entry) => entry.message);
    this.#outbox = this.#outbox.filter((entry) => entry.stage !== "taken");
    if (taken.length > 0) this.#effects.deliver(taken, midTurn);
  }

  /** @param {string} reason */
  #emptyOutbox(reason) {
    for (const { message } of this.#outbox.splice(0)) this.#effects.giveBack(message, reason);
  }

  /** @param {string} id */
  #find(id) {
    return this.#outbox.find((entry) => entry.message.id === id);
  }
}
