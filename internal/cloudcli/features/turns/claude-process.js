// One `claude` process: carries out the machine's requests through the SDK,
// and turns the SDK's frames into the machine's events.

import { existsSync } from "node:fs";
import { PassThrough } from "node:stream";
import { LiveSettings } from "./live-settings.js";
import { ENDED } from "./machine.js";
import { ProcessTree } from "./process-tree.js";
import { TaskList } from "./tasks.js";

/** @import {Turns} from "./machine.js" */
/** @import {Message} from "./message.js" */
/** @import {Task} from "./work.js" */

/**
 * @typedef {object} Listener
 * @property {(text: string, shown: boolean) => void} onError Told why a turn failed, and if the chat shows that already.
 * @property {(ids: string[]) => void} onBlocked Told which messages a hook has kept from the model after they were taken.
 * @property {(retry: Claude.Row | null) => void} onRetry Told that a call to the model has failed and will be made again, or that this is over.
 * @property {() => void} onTerminated Told that another program has asked the process to end.
 * @property {(mode: string) => void} onMode Told of a permission mode that the CLI has taken by itself.
 */

/** How the CLI exits on SIGTERM. */
const TERMINATED = 143;
const ENDS_RETRIES = ["stream_event", "assistant", "result"];

export class ClaudeProcess {
  #input = new PassThrough({ objectMode: true });
  #tasks = new TaskList();
  /** @type {Claude.Query | undefined} */
  #query;
  /** @type {LiveSettings | undefined} */
  #settings;
  #tree = new ProcessTree();
  /** Pushed messages that the CLI has not acknowledged. @type {Set<string>} */
  #unacknowledged = new Set();
  /** Messages that the CLI has taken since the model last spoke. @type {string[]} */
  #unanswered = [];
  #acknowledges = false;
  #killed = false;
  #gone = false;
  #crashed = false;
  #interrupted = false;
  #errorShown = false;
  #turns;
  #listener;
  /** @type {Promise<unknown>} */
  #applying = Promise.resolve();

  /** @param {Turns<Message>} turns @param {Listener} listener */
  constructor(turns, listener) {
    this.#turns = turns;
    this.#listener = listener;
  }

  /**
   * Stands in for the SDK's `query` in upstream's loop.
   * @param {Claude.StartQuery} query
   * @param {Claude.Options} options
   */
  start(query, options) {
    if (this.#killed) return [];
    // The SDK would blame a missing `claude`.
    if (options.cwd && !existsSync(options.cwd)) {
      throw new Error(`This chat's folder, ${options.cwd}, is gone. Put it back, or start a new chat.`);
    }
    this.#settings = new LiveSettings(options);
    const started = query({
      prompt: this.#input,
      options: {
        ...this.#settings.launchOptions,
        env: { ...options.env, ...this.#tree.env },
        settings: withDroppedVariables(options),
        canUseTool: (/** @type {unknown[]} */ ...request) => this.#whileAsking(() => options.canUseTool(...request)),
      },
    });
    this.#query = started;
    void this.#tree.ask("watch");
    started.initializationResult().then(
      () => this.#tell((turns) => turns.ready()),
      () => {}, // The frame loop reports why it did not start.
    );
    const frames = started[Symbol.asyncIterator]();
    started[Symbol.asyncIterator] = () => this.#observe({ [Symbol.asyncIterator]: () => frames });
    return started;
  }

  /** Whether it has started, and still takes orders. */
  get isOpen() {
    return Boolean(this.#query) && !this.#killed && !this.#input.writableEnded;
  }

  /** @param {string} [cwd] */
  checkFolder(cwd) {
    this.#settings?.checkFolder(cwd);
  }

  /**
   * Resolves to what needs a new process. Calls take turns, and each asks for the settings only when its turn has come.
   * @param {() => Promise<Claude.Options>} wanted
   */
  apply(wanted) {
    const applied = this.#applying.then(async () => {
      const refusals = (this.#query && (await this.#settings?.apply(this.#query, await wanted()))) ?? [];
      // The SDK sets one of these when the CLI has gone, and none when it has refused.
      const isGone = (/** @type {import("./live-settings.js").Refusal} */ { cause }) =>
        cause?.signal || cause?.exitCode || cause?.transportError;
      if (refusals.some(isGone)) throw new Error(ENDED);
      return refusals;
    });
    this.#applying = applied.catch(() => {});
    return applied;
  }

  /** @param {{uuid: string}} frame */
  push(frame) {
    this.#unacknowledged.add(frame.uuid);
    this.#input.write(frame);
  }

  /** @param {Task[]} tasks */
  interrupt(tasks) {
    this.#interrupted = true;
    // Without cancelQueued, a message that is still queued would start a new turn.
    const requests = [
      this.#query?.interrupt({ cancelQueued: true }),
      ...tasks.map(({ id }) => this.#query?.stopTask(id)),
    ];
    void Promise.allSettled(requests).then(() => this.#tell((turns) => turns.interrupted()));
  }

  endInput() {
    this.#input.end();
  }

  kill() {
    this.#killed = true;
    if (this.#query) void this.#tree.ask("kill").then(() => this.#query?.close());
  }

  /** Call when upstream's loop has returned. Says whether the process may have taken a message and not saved it. */
  async ended() {
    const cutShort = this.#killed || this.#crashed || !this.#input.writableEnded;
    this.#gone = true;
    this.#input.end();
    if (this.#query && cutShort) await this.#tree.ask("kill");
    else if (this.#query) void this.#tree.ask("forget");
    return cutShort || this.#interrupted; // as by a Stop while a hook looks at the prompt
  }

  /** @param {(turns: Turns<Message>) => void} event */
  #tell(event) {
    if (!this.#killed && !this.#gone) event(this.#turns);
  }

  /** @param {AsyncIterable<Claude.Row>} frames */
  async *#observe(frames) {
    try {
      for await (const frame of frames) {
        if (this.#killed) continue;
        // A run opens before its first frame is drawn, and completes after its last.
        this.#readFrame(frame);
        yield frame;
        if (frame.type === "result") this.#readResult(frame);
      }
    } catch (error) {
      // The CLI exits 1 after a failed or interrupted turn, which the chat has already shown.
      const { exitCode, signal } = /** @type {Claude.Failure} */ (error);
      this.#crashed = exitCode !== 1;
      if (this.#killed || this.#interrupted) return;
      if (exitCode === TERMINATED || signal === "SIGTERM") this.#listener.onTerminated();
      else if (!this.#errorShown) throw error;
    }
  }

  /** @param {Claude.Row} frame */
  #readFrame(frame) {
    if (frame.type === "command_lifecycle") this.#readLifecycle(frame.command_uuid, frame.state);
    if (frame.subtype === "init") this.#readInit();
    if (frame.subtype === "status" && frame.permissionMode && this.#settings?.followMode(frame.permissionMode)) {
      this.#listener.onMode(frame.permissionMode);
    }
    if (frame.subtype === "api_retry") this.#listener.onRetry(frame);
    else if (ENDS_RETRIES.includes(frame.type ?? "") || frame.compact_result) this.#listener.onRetry(null);
    if (frame.status === "compacting") this.#turns.compacting();
    if (frame.tool_use_result && !frame.parent_tool_use_id) this.#settings?.followMove(frame.tool_use_result);
    if (frame.type === "assistant" && !frame.parent_tool_use_id) {
      this.#errorShown = Boolean(frame.error);
      this.#settings?.read(frame);
      this.#unanswered = [];
    }
    // The verdict names no message, but comes before those that pass are taken. One on a task's report is a "notice".
    if (frame.prompt_submit_outcome?.kind === "blocked_by_hook" && frame.level !== "notice") {
      this.#listener.onBlocked(this.#unanswered.splice(0));
    }
    if (this.#tasks.read(frame, Date.now())) this.#turns.tasksChanged(this.#tasks.tasks);
  }

  /** @param {string} id @param {string} state */
  #readLifecycle(id, state) {
    this.#acknowledges = true;
    this.#unacknowledged.delete(id);
    if (state === "started") this.#unanswered.push(id);
    if (state === "queued") this.#turns.queued(id);
    else if (state === "started") this.#turns.taken(id);
    else this.#turns.refused(id, "Claude Code dropped it"); // Ignored if it was taken first.
  }

  #readInit() {
    this.#errorShown = false;
    this.#assumeTaken();
    this.#turns.turnStarted();
  }

  /** @param {Claude.Row} result */
  #readResult(result) {
    this.#unanswered = [];
    const failed = Boolean(result.is_error) && !this.#interrupted;
    if (failed) {
      this.#listener.onError(result.errors?.join("\n") || result.result || result.subtype, this.#errorShown);
      this.#errorShown = true;
    }
    // Notices folded into a later turn each leave an empty result behind.
    const moreFollows = !result.is_error && result.num_turns === 0 && result.origin?.kind === "task-notification";
    this.#assumeTaken();
    this.#tell((turns) => turns.turnEnded({ failed, moreFollows }));
  }

  /** A CLI too old to acknowledge messages must not leave the chat busy for ever. */
  #assumeTaken() {
    if (this.#acknowledges) return;
    for (const id of this.#unacknowledged) this.#tell((turns) => turns.taken(id));
    this.#unacknowledged.clear();
  }

  /** @param {() => Promise<unknown>} ask */
  async #whileAsking(ask) {
    this.#tell((turns) => turns.promptOpened());
    try {
      return await ask();
    } finally {
      this.#tell((turns) => turns.promptClosed());
    }
  }
}

/**
 * The SDK keeps these from the CLI, and so from the user's commands. As settings they reach only the commands.
 * @param {Claude.Options} options
 */
function withDroppedVariables({ env: { NODE_OPTIONS, DEBUG }, settings }) {
  return NODE_OPTIONS || DEBUG ? { ...settings, env: { NODE_OPTIONS, DEBUG, ...settings?.env } } : settings;
}
