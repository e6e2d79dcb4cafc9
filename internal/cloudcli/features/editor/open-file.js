// One file's text, from its read to its saves. It is kept here because React
// mounts the editor anew, as when a phone is turned, and would forget the edits.

import { inWholeFile, withLineEndsOf, withPlainLineEnds } from "./text.js";

/** @import {Change} from "./text.js" */

/** @typedef {{name: string, path: string, projectId: string, diffInfo?: Partial<Change> | null}} File */

export class OpenFile {
  /** What the editor holds; undefined until the read has ended well. @type {string | undefined} */
  text;
  /** Why there is no text. @type {string | undefined} */
  error;
  /** Why the text cannot be saved. @type {string | undefined} */
  readOnly;
  /** The change to mark in the text. @type {Change | null} */
  change = null;
  /** The file as it was last read or written. @type {string | undefined} */
  #onDisk;
  /** @type {Promise<unknown>} */
  #saving = Promise.resolve();
  #file;

  /** @param {File} file */
  constructor(file) {
    this.#file = file;
  }

  get name() {
    return this.#file.name;
  }

  get path() {
    return this.#file.path;
  }

  get canSave() {
    return this.text !== undefined && !this.readOnly;
  }

  get hasEdits() {
    return this.canSave && withPlainLineEnds(this.text ?? "") !== withPlainLineEnds(this.#onDisk ?? "");
  }

  /** @param {File} file */
  is(file) {
    return file.projectId === this.#file.projectId && file.path === this.path;
  }

  /** @param {Upstream.Api} api */
  async read(api) {
    if (this.hasEdits) return;
    const { old_string, new_string } = this.#file.diffInfo ?? {};
    const change = old_string === undefined || new_string === undefined ? null : { old_string, new_string };
    this.text = this.error = undefined;
    try {
      const { content, readOnly } = await this.#fetch(api);
      if (content === undefined) throw new Error("There is no such file.");
      const reason = readOnly ? "Outside the project" : await this.#damageOfSaving(api, content);
      [this.text, this.#onDisk, this.readOnly] = [content, content, reason];
      this.change = change && inWholeFile(change, content);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (change) [this.text, this.change, this.readOnly] = [change.new_string, change, `Only the change. ${message}`];
      else this.error = message;
    }
  }

  /**
   * Resolves to the server's answer. Saves take turns, or one would take the last for someone else's.
   * @param {Upstream.Api} api
   * @param {(question: string) => boolean} confirm
   */
  save(api, confirm) {
    const saved = this.#saving.then(() => this.#write(api, confirm));
    this.#saving = saved.catch(() => {});
    return saved;
  }

  /** @param {Upstream.Api} api @param {(question: string) => boolean} confirm */
  async #write(api, confirm) {
    if (!this.canSave) throw new Error("Not saved: the file was not read whole.");
    const text = withLineEndsOf(this.text ?? "", this.#onDisk ?? "");
    const { content } = await this.#fetch(api).catch((error) => {
      throw new Error(`Not saved. ${error.message}`);
    });
    if (content !== this.#onDisk && content !== text) {
      const what = `${this.name} has ${content === undefined ? "been deleted" : "changed on disk"} since you opened it.`;
      if (!confirm(`${what} Save your version in its place?`)) {
        throw new Error(`Not saved. ${what} Copy your edits, then close it and open it again.`);
      }
    }
    const response = await api.saveFile(this.#file.projectId, this.path, text);
    if (response.ok) this.#onDisk = text;
    return response;
  }

  /**
   * A file that is not there has no content. Any other failure has a message for the user.
   * @param {Upstream.Api} api
   * @returns {Promise<{content?: string, readOnly?: boolean}>}
   */
  async #fetch(api) {
    const response = await api.readFile(this.#file.projectId, this.path).catch(() => undefined);
    const body = await response?.json().catch(() => undefined);
    if (!response || !body) throw new Error("The server gave no usable answer.");
    if (response.status === 404) return {};
    if (!response.ok) throw new Error(String(body.error ?? `The server answered ${response.status}.`));
    return body;
  }

  /**
   * The server puts U+FFFD for each byte that is not UTF-8, and saving would write that. A file can also hold it in earnest.
   * @param {Upstream.Api} api @param {string} content
   */
  async #damageOfSaving(api, content) {
    if (!content.includes("\uFFFD")) return undefined;
    const bytes = new Uint8Array(await (await api.readFileBlob(this.#file.projectId, this.path)).arrayBuffer());
    const written = new TextEncoder().encode(content);
    const isSame = bytes.length === written.length && bytes.every((byte, index) => byte === written[index]);
    return isSame ? undefined : "Not UTF-8, so saving would damage it";
  }
}
