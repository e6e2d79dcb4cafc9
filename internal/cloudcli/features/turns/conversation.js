// Connects one chat's state machine to CloudCLI: its runs, its tabs and
// upstream's frame loop, which lives as long as the process and not the run.

import { ClaudeProcess } from "./claude-process.js";
import { conversationEvents, upstream } from "./conversations.js";
import { logFaults } from "./log-faults.js";
import { Turns } from "./machine.js";
import { asInHistory, forTheSDK, frameFor, settingsIn } from "./message.js";
import { retryRow, returnedRow, terminatedRow, waitEndedRow, workRow } from "./rows.js";
import { Tabs } from "./tabs.js";
import { salvage } from "./transcript.js";
import { isCommand, Unconfirmed } from "./unconfirmed.js";

/** @import {Message} from "./message.js" */
/** @import {Task, Wait, WaitOutcome, WorkEffects} from "./work.js" */

/** setTimeout overflows beyond this; the machine asks again when woken early. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const WORK = "work";
const RETRY = "retry";
const DRAWN = ["text", "tool_use", "tool_result"];

export class Conversation {
  tabs;
  /** The time on the newest row from the CLI. The browser sorts rows by time. */
  #latestRowAt = 0;
  /** @type {Turns<Message>} */
  #turns;
  /** @type {ClaudeProcess | undefined} */
  #process;
  /** Settles when that process has gone and its messages are accounted for. */
  #exit = Promise.resolve();
  /** The current run's writer; between runs the last one's. Set by the first message. */
  #writer = /** @type {Upstream.Writer} */ (/** @type {unknown} */ (undefined));
  /** @type {Unconfirmed<Message>} */
  #unconfirmed = new Unconfirmed();
  /** @type {(() => void)[]} */
  #awaitingComplete = [];
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  /** The tab that stopped the last run. @type {Upstream.Socket | undefined} */
  #stopper;
  /** @type {string | undefined} */
  #turnError;
  /** @type {string | undefined} */
  #title;
  #shownWork = "";
  /** When the model's API began to fail. @type {number | undefined} */
  #failingSince;
  /** Why the messages in doubt come back, if they were not saved. */
  #doubt = "";
  /** What the process should run with, as in a message's options. @type {Upstream.Settings} */
  #settings = {};
  #context = /** @type {Upstream.Context} */ ({});
  #sessionId;

  /** @param {string} sessionId @param {() => void} onFinished */
  constructor(sessionId, onFinished) {
    this.#sessionId = sessionId;
    this.tabs = new Tabs(sessionId);
    /** @type {import("./machine.js").Effects<Message> & WorkEffects} */
    const effects = {
      now: Date.now,
      wakeAt: (at) => {
        clearTimeout(this.#timer);
        if (this.#turns.finished) onFinished();
        if (at === null) return;
        this.#timer = setTimeout(() => this.#turns.wake(), Math.min(at - Date.now(), LONGEST_TIMER_MS)).unref();
      },
      openRun: () => this.#openRun(),
      completeRun: (outcome) => this.#completeRun(outcome),
      spawn: (message) => (this.#exit = this.#spawn(message)),
      prepare: (message) => void this.#prepare(message),
      push: ({ frame }) => frame && this.#process?.push(frame),
      deliver: (messages, midTurn) => this.#deliver(messages, midTurn),
      giveBack: (message, reason) => this.#giveBack(message, `Not sent: ${reason}`),
      leaveInDoubt: (messages, reason) => {
        this.#unconfirmed.inDoubt(messages);
        this.#doubt = reason;
      },
      interrupt: (tasks) => this.#process?.interrupt(tasks),
      endInput: () => this.#process?.endInput(),
      kill: () => this.#process?.kill(),
      showWork: (tasks, wait) => this.#showWork(tasks, wait),
      endWait: (outcome, waitedMs, tasks) => this.#endWait(outcome, waitedMs, tasks),
    };
    this.#turns = new Turns(logFaults(effects));
  }

  /** Whether a turn or a wait is going. */
  get inUse() {
    return this.#turns.stoppable;
  }

  /**
   * Resolves when the run that carries the message has completed.
   * @param {Message} message
   */
  send(message) {
    const completed = this.#untilComplete();
    this.#title = message.options.sessionSummary;
    this.#context = message.context;
    // A message that joins a turn runs as that turn does.
    if (message.watcher) Object.assign(message.options, this.#settings);
    this.#settings = settingsIn(message.options);
    conversationEvents.emit("sent", message);
    if (message.sender) this.tabs.add(message.sender);
    if (!this.#writer) this.#openRun();
    message.watcher?.pending(this, message);
    this.#turns.send(message);
    return completed;
  }

  /**
   * Resolves after `complete`, to false if there was nothing to stop.
   * @param {Upstream.Socket} [socket] The tab that asked; returned messages go to its composer.
   */
  async stop(socket) {
    if (!this.#turns.stoppable) return false;
    const completed = this.#untilComplete();
    if (socket) this.tabs.add(socket);
    this.#stopper = socket;
    this.#turns.stop();
    await completed;
    return true;
  }

  /**
   * Changes the running turn's settings. Resolves to the names of those that need a new process.
   * @param {Upstream.Settings} settings
   */
  async reconfigure(settings) {
    this.#settings = { ...this.#settings, ...settings };
    // One that is starting gets them before its first message, and one that has ended needs none.
    const refusals = this.#process?.isOpen ? await this.#applySettings(this.#process).catch(() => []) : [];
    return refusals.map(({ setting }) => setting);
  }

  /** @param {ClaudeProcess} claude */
  #applySettings(claude) {
    return claude.apply(() => forTheSDK(this.#settings, this.#sessionId, this.#context));
  }

  /** Stops, and resolves only when the process has gone: until then it writes to its transcript. */
  async end() {
    await this.stop();
    await this.#exit;
  }

  /** The server is exiting, and the process with it. Sockets still take what is written at once. */
  shutDown() {
    this.#turns.shutDown();
  }

  /** Adds a frame to the run. @param {object} fields */
  emit(fields) {
    const frame = this.#frame(fields);
    this.#writer.send(frame);
    return frame;
  }

  /** Shows a row that holds only until the next one under its key. @param {string} key @param {object} fields */
  stand(key, fields) {
    this.tabs.standing.set(key, this.emit({ ...fields, replaces: key, standing: true }));
  }

  /** Takes a standing row away. Upstream ignores a status with no text. @param {string} key */
  withdraw(key) {
    if (this.tabs.standing.delete(key)) this.emit({ kind: "status", replaces: key });
  }

  /** @param {Message[]} messages that were taken together */
  bubbles(messages) {
    return asInHistory(messages, this.#latestRowAt);
  }

  /** @param {object} fields */
  #frame(fields) {
    return upstream.createNormalizedMessage({ ...fields, sessionId: this.#sessionId, provider: "claude" });
  }

  #untilComplete() {
    return new Promise((resolve) => this.#awaitingComplete.push(() => resolve(undefined)));
  }

  /** Takes up the run that a send has registered, or registers one for a turn that nobody sent. */
  #openRun() {
    const { chatRunRegistry } = upstream;
    this.#stopper = undefined;
    const previous = this.#writer;
    const unprompted = chatRunRegistry.startRun({
      appSessionId: this.#sessionId,
      provider: "claude",
      providerSessionId: previous?.getSessionId(),
      userId: previous?.userId,
    });
    this.#writer = /** @type {Upstream.Run} */ (chatRunRegistry.getRun(this.#sessionId)).writer;
    if (unprompted) this.emit({ kind: "status", text: "Working" });
  }

  /** @param {import('./machine.js').RunOutcome} outcome */
  #completeRun({ aborted, failed, report }) {
    this.#showRetry(null);
    this.#writer.sendComplete({ exitCode: failed ? 1 : 0, aborted });
    const about = {
      userId: this.#writer.userId,
      provider: "claude",
      sessionId: this.#sessionId,
      sessionName: this.#title,
    };
    // Upstream's loop reports a crash itself.
    if (failed && this.#turnError) upstream.notifyRunFailed({ ...about, error: this.#turnError });
    if (!failed && !aborted) upstream[report ? "notifyBackgroundWorkCompleted" : "notifyRunStopped"](about);
    this.#turnError = undefined;
    for (const resolve of this.#awaitingComplete.splice(0)) resolve();
  }

  /** @param {Message} message */
  async #spawn(message) {
    /** @type {import("./claude-process.js").Listener} */
    const listener = {
      onError: (text, shown) => {
        this.#turnError = text;
        if (!shown) this.emit({ kind: "error", content: text });
      },
      onBlocked: (ids) => this.#blocked(ids),
      onRetry: (retry) => this.#showRetry(retry),
      onTerminated: () => void this.emit(terminatedRow()),
      onMode: (permissionMode) => {
        this.#settings = { ...this.#settings, permissionMode };
        conversationEvents.emit("mode", this.#sessionId, permissionMode);
      },
    };
    const claude = new ClaudeProcess(this.#turns, logFaults(listener));
    Object.assign(message.options, this.#settings);
    this.#process = claude;
    this.#unconfirmed = new Unconfirmed();
    const resumed = this.#writer.getSessionId();
    const writerOfCurrentRun = {
      claude,
      isWebSocketWriter: true,
      userId: this.#writer.userId,
      send: (/** @type {Upstream.Frame} */ frame) => {
        if (DRAWN.includes(frame.kind)) this.#latestRowAt = Date.parse(frame.timestamp) || 0;
        this.#writer.send(frame);
      },
      setSessionId: (/** @type {string} */ id) => {
        if (this.#writer.getSessionId()) conversationEvents.emit("settled", this.#unconfirmed.forgetTaken());
        this.#writer.setSessionId(id);
      },
      getSessionId: () => this.#writer.getSessionId(),
    };
    try {
      await message.runLoop(writerOfCurrentRun);
    } catch (error) {
      this.emit({ kind: "error", content: /** @type {Error} */ (error).message });
    }
    if (await claude.ended()) await this.#recoverUnsaved(resumed);
    conversationEvents.emit(
      "settled",
      this.#unconfirmed.forgetTaken().filter(({ returnedFor }) => !returnedFor),
    );
    this.#turns.exited();
  }

  /**
   * After a Stop, a kill or a crash, gives back what the CLI took but never wrote down.
   * @param {string | null} resumed the CLI's session when the process started
   */
  async #recoverUnsaved(resumed) {
    const cliSessionId = this.#writer.getSessionId();
    const rows = await salvage(this.#sessionId, { cliSessionId, isNew: cliSessionId !== resumed });
    this.#turns.cutShort();
    const { found, neverTaken, lost } = this.#unconfirmed.compare(rows);
    for (const message of lost) this.#giveBack(message, "Not saved: Claude Code ended before it recorded the message");
    conversationEvents.emit("settled", found);
    for (const message of found) message.watcher?.taken(this, [message], true);
    for (const message of neverTaken) this.#giveBack(message, `Not sent: ${this.#doubt}`);
  }

  /** @param {Message[]} messages @param {boolean} midTurn */
  #deliver(messages, midTurn) {
    const watcher = messages.find((message) => message.watcher)?.watcher;
    if (watcher) watcher.taken(this, messages, midTurn);
    else this.#showInOtherTabs(messages);
    this.#unconfirmed.taken(messages);
    conversationEvents.emit("settled", messages.filter(isCommand));
    for (const message of messages) message.frame = undefined; // It can hold megabytes of images.
  }

  /** Messages that begin a turn together are blocked together, so these can be innocent. @param {string[]} ids */
  #blocked(ids) {
    for (const message of this.#unconfirmed.forget(ids)) this.#giveBack(message, "Not sent: a hook blocked it");
    this.emit({ kind: "status", blocked: ids });
  }

  /** The composer that sent a message has drawn it itself. @param {Message[]} messages */
  #showInOtherTabs(messages) {
    const settles = messages.map(({ text }) => text);
    for (const bubble of this.bubbles(messages)) {
      this.tabs.broadcast({ ...bubble, sessionId: this.#sessionId, settles }, messages[0].sender);
    }
  }

  /** @param {Message} message */
  async #prepare(message) {
    const claude = /** @type {ClaudeProcess} */ (this.#process);
    try {
      claude.checkFolder(message.options.cwd);
      message.frame = await frameFor(message);
      const [refusal] = await this.#applySettings(claude);
      if (refusal && !message.watcher) {
        throw new Error(`the chat's settings need a new process (${refusal.reason}). Press Stop and send again`);
      }
      this.#turns.prepared(message.id);
    } catch (error) {
      this.#turns.refused(message.id, /** @type {Error} */ (error).message);
    }
  }

  /** @param {Message} message @param {string} reason */
  #giveBack(message, reason) {
    const { id, sessionId, text, attachments, anchorId, watcher } = message;
    const returned = { id, sessionId, text, attachments, anchorId, reason, timestamp: new Date().toISOString() };
    message.returnedFor = reason;
    conversationEvents.emit("returned", returned);
    watcher?.returned(this, message);
    this.emit({ ...returnedRow(returned), settles: watcher ? [] : [text] });
    // Drafts are shared between tabs, so only one of them restores it.
    this.tabs.pick(this.#stopper, message.sender)?.send(JSON.stringify(this.#frame({ kind: "status", returned })));
  }

  /** @param {Claude.Row | null} retry */
  #showRetry(retry) {
    this.#failingSince = retry ? (this.#failingSince ?? Date.now()) : undefined;
    if (retry) this.stand(RETRY, retryRow(retry, Number(this.#failingSince)));
    else this.withdraw(RETRY);
  }

  /** @param {Task[]} tasks @param {Wait | null} wait */
  #showWork(tasks, wait) {
    const work = JSON.stringify([tasks, wait]);
    if (work === this.#shownWork) return;
    this.#shownWork = work;
    if (tasks.length > 0) this.stand(WORK, workRow(tasks, wait));
    else this.withdraw(WORK);
  }

  /** @param {WaitOutcome} outcome @param {number} waitedMs @param {Task[]} tasks */
  #endWait(outcome, waitedMs, tasks) {
    this.#shownWork = "";
    this.tabs.standing.delete(WORK);
    // Rows are sorted by time, and by now the report's first can be older than the present.
    const timestamp = new Date((outcome === "reported" && this.#latestRowAt) || Date.now()).toISOString();
    this.emit({ ...waitEndedRow(outcome, waitedMs, tasks), timestamp, replaces: WORK });
  }
}
