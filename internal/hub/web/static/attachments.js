/** @import { Setup } from "./types" */
import { request } from "./api.js";
import { button, el, fill, iconButton, messageOf, toast } from "./dom.js";
import { fileName } from "./format.js";

/** @param {string} session @param {string} name */
async function objectUrl(session, name) {
  const response = await request(`sessions/${session}/files/${encodeURIComponent(name)}`);
  return URL.createObjectURL(await response.blob()); // typed as a download, so it can never run as a page
}

/** An attachment in a message: a tap saves it. @param {string} session @param {string} name */
export function attachment(session, name) {
  const save = async () => el("a", { href: await objectUrl(session, name), download: fileName(name) }).click();
  const node = button("file", save, el("span", "", fileName(name)));
  if (/\.(png|jpe?g|gif|webp)$/i.test(name)) {
    objectUrl(session, name).then(
      (src) => node.prepend(el("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) })),
      () => {}, // the name will do
    );
  }
  return node;
}

/** The files of the message being written. Each is uploaded as soon as it is chosen. */
export class Attachments {
  element = el("div", "files");
  /** @type {string[]} */
  names = [];
  /** @type {Set<File>} */
  #uploads = new Set();

  /** @param {string} session @param {Setup} setup @param {() => void} changed */
  constructor(session, setup, changed) {
    this.session = session;
    this.setup = setup;
    this.changed = changed;
    this.limit = `${setup.maxUpload / 2 ** 20} MiB`;
    const input = el("input", { type: "file", multiple: true, hidden: true });
    input.onchange = () => {
      this.#uploadAll(input.files);
      input.value = "";
    };
    this.picker = [iconButton("plus", `Attach files, up to ${this.limit} each`, () => input.click()), input];
  }

  get uploading() {
    return this.#uploads.size > 0;
  }

  /** @param {HTMLElement} zone */
  acceptDrops(zone) {
    zone.ondragover = (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    };
    zone.ondrop = (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      this.#uploadAll(event.dataTransfer?.files);
    };
  }

  /** Text copied from a document comes with a picture of itself, and is pasted as text. @param {ClipboardEvent} event */
  paste(event) {
    const data = event.clipboardData;
    if (!data?.files.length || (data.getData("text/plain") && data.types.includes("text/html"))) return;
    event.preventDefault();
    this.#uploadAll(data.files);
  }

  /** @param {string[]} names */
  add(names) {
    this.#set([...new Set([...this.names, ...names])]);
  }

  clear() {
    this.#set([]);
  }

  /** @param {string[]} names */
  #set(names) {
    this.names = names;
    const remove = (/** @type {string} */ name) =>
      iconButton("close", `Remove ${fileName(name)}`, () => this.#set(names.filter((other) => other !== name)));
    fill(
      this.element,
      ...names.map((name) => el("span", "attached", attachment(this.session, name), remove(name))),
      ...[...this.#uploads].map((file) => el("span", "file uploading", `Uploading ${file.name}…`)),
    );
    this.changed();
  }

  /** @param {FileList | null | undefined} files */
  #uploadAll(files) {
    for (const file of files ?? []) {
      this.#upload(file).catch((error) => toast(`${file.name} was not attached. ${messageOf(error)}`));
    }
  }

  /** @param {File} file */
  async #upload(file) {
    if (file.size > this.setup.maxUpload) throw new Error(`The limit is ${this.limit}.`);
    if (this.names.length + this.#uploads.size >= this.setup.maxAttachments) {
      throw new Error(`A message can have ${this.setup.maxAttachments}.`);
    }
    this.#uploads.add(file);
    this.add([]);
    try {
      const path = `sessions/${this.session}/files?name=${encodeURIComponent(file.name)}`;
      const response = await request(path, { method: "POST", body: file, signal: AbortSignal.timeout(600_000) });
      const { name } = await response.json(); // first, as other uploads add to the names meanwhile
      this.names = [...this.names, name];
    } finally {
      this.#uploads.delete(file);
      this.add([]);
    }
  }
}
