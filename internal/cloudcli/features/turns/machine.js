// Which turn is a chat's process in, and is anyone owed an answer? This state
// machine decides; it does no I/O. A *turn* is the CLI's unit (init to result).
// A *run* is CloudCLI's (busy to `complete`) and covers turns that follow at once.
//
//   none ─send→ starting ─ready→ open ─idle with no work, or Stop→ closing ─exited→ none
//
// A process that overstays any of the limits below is `killed`, and then exits too.
// Each event records what happened and ends in #advance, which does what the new state calls for.

import { Outbox } from "./outbox.js";
import { Work } from "./work.js";

/** @import {Task, WaitOutcome, WorkEffects} from "./work.js" */

/** How long the CLI gets to answer an interrupt before it counts as frozen. */
export const STOP_MS = 2000;
/** How long the CLI gets to exit once its input has ended. */
export const EXIT_MS = 10_000;
/** The CLI can start a report just after a result, and cannot ask permission if input has ended. */
export const LINGER_MS = 3000;
/** How long a report may take to begin after its task has ended or run out of time. */
export const REPORT_MS = 30_000;

const STOPPED = "the chat was stopped";
export const ENDED = "Claude Code ended before it took the message";

/**
 * @typedef {{aborted: boolean, failed: boolean, report: boolean}} RunOutcome
 * @typedef {{id: string, needsNewProcess?: boolean}} Sendable
 */

/**
 * What the machine asks of the world. An effect never calls back synchronously.
 * @template M
 * @typedef {object} Effects
 * @property {(at: number | null) => void} wakeAt Call `wake` then; replaces the last request.
 * @property {() => void} openRun
 * @property {(outcome: RunOutcome) => void} completeRun
 * @property {(message: M) => void} spawn Answered by `ready`, and in the end by `exited`.
 * @property {(message: M) => void} prepare Answered by `prepared` or `refused`.
 * @property {(message: M) => void} push Answered by `queued`, then `taken`.
 * @property {(messages: M[], midTurn: boolean) => void} deliver The model has these now.
 * @property {(message: M, reason: string) => void} giveBack
 * @property {(messages: M[], reason: string) => void} leaveInDoubt The process may have taken these; give back those that it did not save.
 * @property {(tasks: Task[]) => void} interrupt Answered by `interrupted`.
 * @property {() => void} endInput
 * @property {() => void} kill No event but `exited` follows.
 */

/** @template {Sendable} M */
export class Turns {
  /** @type {'none' | 'starting' | 'open' | 'closing' | 'killed'} */
  #process = "none";
  /** @type {RunOutcome | null} */
  #run = null;
  /** @type {Outbox<M>} */
  #outbox = new Outbox();
  /** From Stop until the process is quiet, with the interrupts it owes. @type {{at: number, unanswered: number} | null} */
  #stopping = null;
  /** 'promised' follows a result that only announces the next turn. @type {'none' | 'running' | 'promised'} */
  #turn = "none";
  /** Permission prompts that are open. */
  #prompts = 0;
  /** Such a process can still start a report, so it is not closed at once. */
  #hadTasks = false;
  /** The process was told to stop, so it may not start anything more. */
  #dismissed = false;
  /** When the turn, the task list or the process last changed; timeouts count from here. */
  #changedAt = 0;
  #work;
  #effects;

  /** @param {Effects<M> & WorkEffects} effects */
  constructor(effects) {
    this.#work = new Work(effects);
    this.#effects = effects;
  }

  /** True when there is no process and no run, so the machine can be dropped. */
  get finished() {
    return this.#process === "none" && !this.#run;
  }

  get stoppable() {
    return this.#run !== null || this.#work.wait !== null;
  }

  /** @param {M} message */
  send(message) {
    if (this.#stopping) {
      this.#effects.giveBack(message, "the chat was stopping");
      return;
    }
    this.#openRun().report = false;
    if (message.needsNewProcess && this.#process === "open") this.#abandonWork("replaced");
    this.#outbox.add(message);
    this.#advance();
  }

  /** Ends the turn and the background work. */
  stop() {
    if (!this.stoppable || this.#stopping) return;
    this.#openRun().aborted = true;
    this.#stopping = { at: this.#effects.now(), unanswered: 0 };
    this.#dismissed = this.#process !== "none";
    this.#interruptIfStopping();
    this.#work.end("stopped");
    if (this.#process === "starting" || (this.#process === "closing" && this.#turn !== "none")) this.#kill();
    this.#advance();
  }

  ready() {
    if (this.#process === "starting") this.#process = "open";
    this.#advance();
  }

  /** @param {string} id */
  prepared(id) {
    const message = !this.#stopping && this.#outbox.move(id, "pushed");
    if (message) this.#effects.push(message);
    this.#advance();
  }

  /** The message will not reach the model. @param {string} id @param {string} reason */
  refused(id, reason) {
    const message = this.#outbox.cancel(id);
    if (message) {
      this.#effects.giveBack(message, this.#stopping ? STOPPED : reason);
      if (this.#run && this.#turn === "none" && this.#outbox.empty) this.#run.failed = true;
    }
    this.#advance();
  }

  /** @param {string} id */
  queued(id) {
    this.#outbox.move(id, "queued");
    // An interrupt can overtake a message written just before it.
    this.#interruptIfStopping();
    this.#advance();
  }

  /** @param {string} id */
  taken(id) {
    this.#outbox.move(id, "taken");
    if (this.#turn === "running") this.#deliverTaken(true);
    this.#advance();
  }

  turnStarted() {
    if (this.#dismissed && this.#process === "closing") {
      this.#kill();
      this.#advance();
      return;
    }
    this.#openRun();
    this.#turn = "running";
    this.#work.endWait(this.#outbox.anyTaken ? "continued" : "reported");
    this.#deliverTaken(false);
    this.#interruptIfStopping();
    this.#advance();
  }

  /** /compact announces its turn only once the work is done. */
  compacting() {
    if (this.#outbox.anyTaken) this.turnStarted();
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
    this.#work.tasks = tasks;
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

  /** The process is dead, and may have taken more than it had time to say. `exited` must follow. */
  cutShort() {
    if (this.#outbox.inFlight) this.#effects.leaveInDoubt(this.#outbox.removeAll(), this.#stopping ? STOPPED : ENDED);
  }

  /** The process outlives this server by a moment, so only the next one can tell what it took. */
  shutDown() {
    this.#outbox.removeAll();
    if (this.#run) this.#run.failed = true;
    this.exited();
  }

  exited() {
    const expected = this.#process === "closing" || this.#process === "killed";
    if (this.#run && (!expected || this.#turn === "running")) this.#run.failed = true;
    this.#forgetProcess("none");
    this.#work.end("silent");
    // After a planned exit the outbox holds messages that were waiting for the next process.
    if (!expected && !this.#stopping) this.#emptyOutbox(ENDED);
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
    if (idle) this.#work.beginWait();
    if (idle && this.#process === "open" && !this.#hadTasks) this.#close();
    if (!this.#stopping) this.#work.show();
    if (idle && this.#run) {
      const outcome = this.#run;
      this.#run = null;
      this.#effects.completeRun({ ...outcome, failed: outcome.failed && !outcome.aborted });
    }
    this.#effects.wakeAt(this.#nextTimeout()?.at ?? null);
  }

  get #busy() {
    return !this.#outbox.empty || this.#turn !== "none" || this.#prompts > 0;
  }

  /** Messages go in one at a time, so each meets the settings it was sent with. */
  #feedProcess() {
    const next = this.#outbox.next;
    if (next && this.#process === "none") {
      this.#process = "starting";
      this.#effects.spawn(next.message);
    } else if (next?.stage === "new" && this.#process === "open") {
      this.#outbox.move(next.message.id, "preparing");
      this.#effects.prepare(next.message);
    }
  }

  #finishStopIfQuiet() {
    if (this.#process === "killed") this.cutShort();
    if (this.#process === "open") {
      if (this.#outbox.inFlight || this.#turn === "running" || this.#stopping?.unanswered) return;
      this.#close();
    }
    this.#stopping = null;
    this.#turn = "none";
    this.#prompts = 0;
    this.#emptyOutbox(STOPPED);
  }

  /** @returns {{at: number, act: () => void} | null} */
  #nextTimeout() {
    const after = (/** @type {number} */ ms, /** @type {() => void} */ act) => ({ at: this.#changedAt + ms, act });
    if (this.#stopping) return { at: this.#stopping.at + STOP_MS, act: () => this.#kill() };
    if (this.#turn === "promised") return after(LINGER_MS, () => (this.#turn = "none"));
    if (this.#process === "closing" && this.#turn === "none") return after(EXIT_MS, () => this.#kill());
    if (this.#process !== "open" || this.#busy) return null;
    const { wait } = this.#work;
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
    this.#effects.interrupt(this.#work.tasks);
  }

  /** @param {WaitOutcome} outcome */
  #abandonWork(outcome) {
    this.#dismissed = true;
    this.#effects.interrupt(this.#work.tasks);
    this.#work.end(outcome);
    this.#close();
  }

  #close() {
    this.#process = "closing";
    this.#work.tasks = [];
    this.#changedAt = this.#effects.now();
    this.#effects.endInput();
  }

  #kill() {
    this.#effects.kill();
    this.#forgetProcess("killed");
    this.#work.tasks = [];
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
    const taken = this.#outbox.removeTaken();
    if (taken.length > 0) this.#effects.deliver(taken, midTurn);
  }

  /** @param {string} reason */
  #emptyOutbox(reason) {
    for (const message of this.#outbox.removeAll()) this.#effects.giveBack(message, reason);
  }
}
