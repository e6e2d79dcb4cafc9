/** @import { Choice, Draft, Setup, View } from "./types" */
import { askAgent, call } from "./api.js";
import { Attachments } from "./attachments.js";
import { el, fill, iconButton, later, option, toast } from "./dom.js";
import { send } from "./outbox.js";

/** @type {Map<string, Composer>} by session */
const leftUploading = new Map();

/** Where a message is written. The draft is stored at each keystroke. */
export class Composer {
  #text = el("textarea", { rows: 1, ariaLabel: "Message" });
  #commands = el("div", "commands");
  #send = iconButton("send", "Send", () => this.#submit());
  #stop = iconButton("stop", "Stop", () => call("POST", `sessions/${this.id}/stop`, {}, 60_000));
  /** @type {Promise<Choice[]> | null} */
  #catalog = null;

  /**
   * One that was left during an upload comes back, as a second would miss the file and have its draft overwritten.
   * @param {string} id @param {Setup} setup @param {() => void} sent
   */
  static open(id, setup, sent) {
    const composer = leftUploading.get(id) ?? new Composer(id, setup, sent);
    leftUploading.delete(id);
    composer.sent = sent;
    requestAnimationFrame(() => composer.#fit());
    return composer;
  }

  close() {
    if (this.attachments.uploading) leftUploading.set(this.id, this);
  }

  /** @param {string} id @param {Setup} setup @param {() => void} sent */
  constructor(id, setup, sent) {
    this.id = id;
    this.sent = sent;
    this.key = `hub.draft.${id}`;
    this.attachments = new Attachments(id, setup, () => this.#edited());
    const line = el("div", "line", ...this.attachments.picker, this.#text, this.#stop, this.#send);
    this.element = el("div", "composer", this.#commands, this.attachments.element, line);
    this.#stop.hidden = true;
    this.#send.onmousedown = (event) => event.preventDefault(); // the keyboard stays up

    this.#text.oninput = () => this.#edited();
    this.#text.onpaste = (event) => this.attachments.paste(event);
    this.#text.onkeydown = (event) => {
      const hasKeyboard = matchMedia("(pointer: fine)").matches;
      // In Safari, the Enter that picks a word in an input method comes after the composition has ended.
      const isComposing = event.isComposing || event.keyCode === 229;
      if (event.key !== "Enter" || isComposing || event.shiftKey) return;
      if (hasKeyboard || event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.#send.click();
      }
    };
    /** @type {Draft} */
    const draft = JSON.parse(localStorage.getItem(this.key) ?? '{"text":"","files":[]}');
    this.#text.value = draft.text;
    this.attachments.add(draft.files);
  }

  /** @param {View} view */
  show(view) {
    const working = ["running", "waiting"].includes(view.state);
    this.#stop.hidden = view.state === "idle";
    this.#text.placeholder = working ? `Steer ${view.agent}` : `Message ${view.agent}`;
  }

  /** Puts a message back for editing, after whatever is being written. @param {Draft} draft */
  restore(draft) {
    this.#text.value = [this.#text.value, draft.text].filter(Boolean).join("\n\n");
    this.attachments.add(draft.files);
    this.#text.focus();
  }

  #draft() {
    return { text: this.#text.value, files: this.attachments.names };
  }

  #fit() {
    this.#text.style.height = "auto";
    if (this.#text.value) this.#text.style.height = `${this.#text.scrollHeight}px`;
  }

  #edited() {
    const draft = this.#draft();
    const empty = !draft.text.trim() && draft.files.length === 0;
    this.#send.classList.toggle("ready", !empty);
    this.#fit();
    this.#suggest();
    if (empty) localStorage.removeItem(this.key);
    else localStorage.setItem(this.key, JSON.stringify(draft));
  }

  #suggest() {
    const typed = this.#text.value.match(/^\/([\w:-]*)$/)?.[1].toLowerCase();
    if (typed === undefined) {
      fill(this.#commands);
      return;
    }
    this.#catalog ??= askAgent(`sessions/${this.id}/catalog`).then((catalog) => catalog.commands);
    this.#catalog.catch(() => {
      this.#catalog = null;
    });
    const choose = (/** @type {Choice} */ command) => {
      this.#text.value = `/${command.id} `;
      this.#text.focus();
      this.#edited();
    };
    const position = (/** @type {Choice} */ command) => command.id.toLowerCase().indexOf(typed);
    const options = this.#catalog.then((commands) =>
      commands
        .filter((command) => position(command) >= 0)
        .sort((a, b) => position(a) - position(b) || a.id.localeCompare(b.id))
        .map((command) => option(`/${command.id}`, command.detail, () => choose(command))),
    );
    fill(this.#commands, later("Asking for the commands…", options));
  }

  #submit() {
    const draft = this.#draft();
    if (this.attachments.uploading) {
      toast("An attachment is still uploading.");
    } else if (draft.text.trim() || draft.files.length > 0) {
      send(this.id, draft);
      this.#text.value = "";
      this.attachments.clear();
      this.sent();
    }
  }
}
