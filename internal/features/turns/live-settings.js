// Brings a running CLI in line with the composer before a message goes in.

import { chosenSetting } from "../shared/messages.js";

/**
 * The SDK options that the composer decides.
 * @typedef {object} Settings
 * @property {string} [cwd]
 * @property {string} [permissionMode]
 * @property {string[]} allowedTools
 * @property {string[]} disallowedTools
 * @property {string} [model]
 * @property {string} [effort]
 * @property {{ultracode?: boolean}} [settings]
 */

export class LiveSettings {
  #options;
  /** Rules on the command line, which last as long as the process. */
  #deniedAtLaunch;
  /** Where the process has been. The session is filed under a worktree some time after Claude enters it. */
  #folders;
  /** What the CLI has been told, as comparable text. @type {Record<string, string | undefined>} */
  #applied;

  /** @param {Settings} options The object that upstream's permission callback consults; it is kept current. */
  constructor(options) {
    this.#options = options;
    this.#folders = new Set([options.cwd]);
    this.#deniedAtLaunch = [...options.disallowedTools];
    this.#applied = {
      mode: JSON.stringify(options.permissionMode ?? "default"),
      model: JSON.stringify(options.model),
      effort: JSON.stringify(effortFlags(options)),
      rules: JSON.stringify({ allow: [], deny: this.#deniedAtLaunch }),
    };
  }

  /** The options to launch with. Allow rules follow as settings, which can be taken back. */
  get launchOptions() {
    return { ...this.#options, allowedTools: [] };
  }

  /**
   * Rejects, with a reason that completes "Not sent: ", if something cannot be applied.
   * @param {any} query
   * @param {Settings} wanted
   */
  async apply(query, wanted) {
    if (!this.#folders.has(wanted.cwd)) {
      throw new Error(`Claude Code is still running in ${this.#options.cwd}. Stop it, then send again`);
    }
    const lifted = this.#deniedAtLaunch.find((rule) => !wanted.disallowedTools.includes(rule));
    if (lifted) {
      throw new Error(`Claude Code was started with ${lifted} blocked. Stop it, then send again`);
    }
    const rules = { allow: wanted.allowedTools, deny: wanted.disallowedTools };
    await this.#set("mode", wanted.permissionMode ?? "default", (mode) => query.setPermissionMode(mode));
    this.#options.permissionMode = wanted.permissionMode;
    await this.#set("rules", rules, (permissions) => query.applyFlagSettings({ permissions }));
    this.#options.allowedTools = wanted.allowedTools;
    this.#options.disallowedTools = wanted.disallowedTools;
    await this.#set("model", wanted.model, (model) => query.setModel(model));
    await this.#set("effort", effortFlags(wanted), (flags) => query.applyFlagSettings(flags));
  }

  /**
   * Follows what a turn changes by itself.
   * @param {any} frame
   */
  read(frame) {
    // A tool can enter or leave plan mode.
    this.#applied.mode = undefined;
    const chosen = chosenSetting(frame);
    if (chosen?.setting === "model") this.#applied.model = JSON.stringify(chosen.value);
    if (chosen?.setting === "effort") this.#applied.effort = undefined;
  }

  /** @param {{worktreePath?: string, originalCwd?: string}} result of a tool, such as EnterWorktree or ExitWorktree */
  followMove({ worktreePath, originalCwd }) {
    for (const folder of [worktreePath, originalCwd]) if (folder) this.#folders.add(folder);
  }

  /**
   * @template T
   * @param {string} name
   * @param {T} value
   * @param {(value: T) => Promise<unknown>} tell
   */
  async #set(name, value, tell) {
    const text = JSON.stringify(value);
    if (this.#applied[name] === text) return;
    try {
      await tell(value);
    } catch (error) {
      const detail = /** @type {Error} */ (error).message.replace(/\.$/, "");
      const reason = `the composer's ${name} could not be applied (${detail})`;
      throw new Error(`${reason}. Change it back, or press Stop and send again`, { cause: error });
    }
    this.#applied[name] = text;
  }
}

/** @param {Settings} options */
function effortFlags(options) {
  const ultracode = options.settings?.ultracode ?? null;
  return { effortLevel: options.effort ?? null, ultracode, enableWorkflows: ultracode };
}
