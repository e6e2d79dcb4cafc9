// Has upstream's editor show the one OpenFile, and save nothing else.

import { deliberate } from "../shared/hooks.js";
import { OpenFile } from "./open-file.js";
import { revealPosition, takePosition } from "./position.js";

/**
 * @import {Next} from "../shared/hooks.js"
 * @import {File} from "./open-file.js"
 * @typedef {Next<unknown, {api: Upstream.Api}>} Request
 *
 * @typedef {object} State what upstream's hook returns
 * @property {boolean} loading
 * @property {boolean} isBinary
 * @property {string | null} previewKind
 * @property {(text: string) => void} setContent
 * @property {() => void} handleSave
 */

/** @type {OpenFile | undefined} */
let current;
/** The file that upstream's tick or error is about. @type {OpenFile | undefined} */
let lastSaved;
/** Upstream sets its editor up again whenever this is another object. @type {{asked: File, file: File} | undefined} */
let onShow;

addEventListener("beforeunload", (event) => current?.hasEdits && event.preventDefault());

function mayDropEdits() {
  return !current?.hasEdits || confirm(`Discard your unsaved changes to ${current.name}?`);
}

/**
 * Wraps the request to show a file.
 * @param {Next} next @param {File} file
 */
export function open(next, file) {
  if (!(current?.hasEdits && current.is(file))) {
    if (!mayDropEdits()) return;
    current = new OpenFile(file);
  }
  takePosition(file.path);
  next(file);
}

export function mayClose() {
  if (!mayDropEdits()) return false;
  current = undefined;
  return true;
}

/**
 * The file as the editor draws it. A tool's change is marked in the whole text, once that is read.
 * @param {File} asked
 */
export function shown(asked) {
  const diffInfo = current?.text === undefined ? asked.diffInfo : current.change;
  if (onShow?.asked !== asked || onShow.file.diffInfo !== diffInfo) onShow = { asked, file: { ...asked, diffInfo } };
  return onShow.file;
}

/**
 * Wraps the hook that holds the editor's text.
 * @param {Next<State>} next @param {{file: File}} props
 */
export function state(next, props) {
  const file = current;
  // With this for a diff, upstream reads each OpenFile, and never takes a change's few lines for the file.
  const upstream = next({ ...props, file: { ...props.file, diffInfo: file } });
  const isText = !upstream.previewKind && !upstream.isBinary;
  return {
    ...upstream,
    ...(lastSaved !== file && { saving: false, saveSuccess: false, saveError: null }),
    loading: upstream.loading || (isText && file?.text === undefined && !file?.error),
    // A failed read takes the place of upstream's notice for a binary file.
    isBinary: upstream.isBinary || Boolean(file?.error),
    content: file?.text ?? "",
    setContent(/** @type {string} */ text) {
      if (file?.canSave) file.text = text;
      upstream.setContent(text);
    },
    handleSave() {
      if (file !== current || !file?.canSave) return;
      lastSaved = file;
      upstream.handleSave();
    },
  };
}

/** Wraps the request to read. @param {Request} next */
export async function read({ scope: { api } }) {
  const file = current;
  await file?.read(api);
  // Upstream would take a late answer for that of whichever file is open by then.
  return file === current ? new Response(JSON.stringify({ content: file?.text ?? "" })) : new Promise(() => {});
}

/** Wraps the request to save. Every failure is deliberate, or upstream would save after all. @param {Request} next */
export function save({ scope: { api } }) {
  return lastSaved?.save(api, confirm).catch((error) => {
    throw deliberate(error);
  });
}

/** @param {object} text @param {Upstream.Jsx} jsx */
export function notice(text, jsx) {
  if (!current?.error) return text;
  const children = `${current.error}\n${current.path}`;
  return {
    title: "Cannot open this file",
    message: jsx("span", { className: "kit-read-error", role: "alert", children }),
  };
}

/** @param {unknown} button @param {Upstream.Jsx} jsx */
export function saveButton(button, jsx) {
  if (!current?.readOnly) return button;
  return jsx("span", { className: "kit-read-only", title: current.readOnly, children: "Read-only" });
}

/** @param {string} hint upstream's, which offers Ctrl+S */
export function shortcutsHint(hint) {
  return current?.readOnly ?? hint;
}

/** Props for the CodeMirror component. @param {object} props */
export function editorProps(props) {
  const ref = (/** @type {{view?: Upstream.EditorView} | null} */ editor) => revealPosition(editor?.view);
  return { ...props, readOnly: !current?.canSave, ref };
}
