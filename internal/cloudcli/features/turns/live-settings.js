// Keeps a running CLI in line with its chat's settings.

import { chosenSetting } from "../shared/messages.js";

/** @typedef {{setting: string, reason: string, cause?: Claude.Failure}} Refusal with the setting's name among a message's options */

export class LiveSettings {
  #options;
  /** Rules on the command line, which last as long as the process. */
  #deniedAtLaunch;
  /** Where the process has been. The session is filed under a worktree some time after Claude enters it. */
  #folders;
  /** What the CLI has, as comparable text. @type {Record<string, string | undefined>} */
  #applied;
  /** The modes that it was told, and has yet to report. @type {string[]} */
  #unreported = [];

  /** @param {Claude.Options} options The object that upstream's permission callback consults; it is kept current. */
  constructor(options) {
    this.#options = options;
    this.#folders = new Set([options.cwd]);
    this.#deniedAtLaunch = [...options.disallowedTools];
    this.#applied = {
      permissionMode: JSON.stringify(options.permissionMode ?? "default"),
      model: JSON.stringify(options.model),
      effort: JSON.stringify(effortFlags(options)),
      toolsSettings: JSON.stringify({ allow: [], deny: this.#deniedAtLaunch }),
    };
  }

  /** The options to launch with. Allow rules follow as settings, which can be taken back. */
  get launchOptions() {
    return { ...this.#options, allowedTools: [] };
  }

  /** Throws, with a reason that completes "Not sent: ", for a message that is meant for another folder. @param {string} [cwd] */
  checkFolder(cwd) {
    if (this.#folders.has(cwd)) return;
    throw new Error(`Claude Code is still running in ${this.#options.cwd}. Stop it, then send again`);
  }

  /**
   * Applies all that it can, and returns what needs a new process.
   * @param {Claude.Query} query
   * @param {Claude.Options} wanted
   */
  async apply(query, wanted) {
    /** @type {Refusal[]} */
    const refusals = [];
    /** @type {<T>(setting: string, value: T, tell: (value: T) => Promise<unknown>) => Promise<void>} */
    const set = async (setting, value, tell) => {
      const text = JSON.stringify(value);
      if (this.#applied[setting] === text) return;
      try {
        await tell(value);
        this.#applied[setting] = text;
      } catch (error) {
        const cause = /** @type {Claude.Failure} */ (error);
        refusals.push({ setting, reason: cause.message.replace(/\.$/, ""), cause });
      }
    };

    // Upstream's callback would pass "touch a && rm b" for Bash(touch:*). The CLI has the rules too, and knows better.
    this.#options.allowedTools = wanted.allowedTools.filter((rule) => !rule.startsWith("Bash("));
    this.#options.disallowedTools = wanted.disallowedTools;
    await set("permissionMode", wanted.permissionMode ?? "default", (mode) => this.#tellMode(query, mode));
    const rules = { allow: wanted.allowedTools, deny: wanted.disallowedTools };
    await set("toolsSettings", rules, (permissions) => query.applyFlagSettings({ permissions }));
    await set("model", wanted.model, (model) => query.setModel(model));
    await set("effort", effortFlags(wanted), (flags) => query.applyFlagSettings(flags));

    const lifted = this.#deniedAtLaunch.find((rule) => !wanted.disallowedTools.includes(rule));
    if (lifted) refusals.push({ setting: "toolsSettings", reason: `Claude Code was started with ${lifted} blocked` });
    return refusals;
  }

  /** @param {Claude.Query} query @param {string} mode */
  async #tellMode(query, mode) {
    this.#unreported.push(mode);
    try {
      await query.setPermissionMode(mode);
      this.#options.permissionMode = mode;
    } catch (error) {
      this.#unreported.pop();
      throw error;
    }
  }

  /**
   * Says whether a mode that the CLI reports is its own doing, as when a tool enters or leaves plan mode.
   * @param {string} mode
   */
  followMode(mode) {
    // While an order is on its way, it has the last word.
    if (this.#unreported.length > 0) {
      this.#unreported.splice(0, this.#unreported.indexOf(mode) + 1);
      return false;
    }
    const isNew = this.#applied.permissionMode !== JSON.stringify(mode);
    this.#applied.permissionMode = JSON.stringify(mode);
    this.#options.permissionMode = mode;
    return isNew;
  }

  /**
   * Follows what a slash command sets.
   * @param {Claude.Row} frame
   */
  read(frame) {
    const chosen = chosenSetting(frame);
    if (chosen?.setting === "model") this.#applied.model = JSON.stringify(chosen.value);
    if (chosen?.setting === "effort") this.#applied.effort = undefined;
  }

  /** @param {Claude.ToolResult} result of a tool, such as EnterWorktree or ExitWorktree */
  followMove({ worktreePath, originalCwd }) {
    for (const folder of [worktreePath, originalCwd]) if (folder) this.#folders.add(folder);
  }
}

/** @param {Claude.Options} options */
function effortFlags(options) {
  const ultracode = options.settings?.ultracode ?? null;
  return { effortLevel: options.effort ?? null, ultracode, enableWorkflows: ultracode };
}
