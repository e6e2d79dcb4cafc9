// Makes upstream's editor go to a line, and respect a read that failed or is read-only.

/**
 * @typedef {{path: string, projectId?: string, diffInfo?: {old_string?: string, new_string?: string} | null}} File
 *   a new object for each request to open one
 * @typedef {import("./paths.js").Position} Position
 *
 * @typedef {object} Read
 * @property {number} attempt
 * @property {string} [error]
 * @property {boolean} [readOnly]
 * @property {string} [saved] the text as it was last read or written
 * @property {string} [buffer] the text in the editor
 */

/** @type {Map<string, Read>} upstream reads again only for another path, so a read outlives its request */
const reads = new Map();
/** @type {WeakMap<File, {position?: Position, revealedIn?: unknown}>} */
const requests = new WeakMap();
/** @type {{path: string, position?: Position} | undefined} */
let expected;
/** @type {Read | undefined} that of the file on show */
let current;

/**
 * @param {string} path about to be opened
 * @param {Position} [position]
 */
export function expectPosition(path, position) {
  expected = { path, position };
}

/** @param {File} file */
function readOf(file) {
  const key = `${file.projectId}:${file.path}`;
  const read = reads.get(key) ?? { attempt: 0 };
  reads.set(key, read);
  if (!requests.has(file)) {
    requests.set(file, { position: expected?.path === file.path ? expected.position : undefined });
    expected = undefined;
    if (read.error || read.saved === undefined || read.buffer === read.saved) read.attempt++;
  }
  return read;
}

/**
 * A diff brings its own text, so an earlier failure to read the file does not concern it.
 * @param {File} file
 */
function errorOf(file) {
  const isDiff = file.diffInfo?.old_string !== undefined && file.diffInfo.new_string !== undefined;
  return isDiff ? undefined : readOf(file).error;
}

/**
 * Grows when a file is asked for again, unless it has unsaved edits. That makes upstream read it again.
 * @param {number} _first
 * @param {File} file
 */
export function readAttempt(_first, file) {
  current = readOf(file);
  return current.attempt;
}

/**
 * Notes how a read ended. Upstream draws again right after it.
 * @param {Promise<Response>} reply
 * @param {File} file
 */
export async function watchRead(reply, file) {
  const read = readOf(file);
  try {
    const response = await reply;
    const body = await response.clone().json();
    read.error = response.ok ? undefined : String(body.error ?? `The server answered ${response.status}.`);
    read.readOnly = body.readOnly;
    read.saved = body.content;
  } catch {
    read.error = "The server gave no usable answer.";
  }
  // Upstream would put a late answer into the buffer of whichever file is open by then.
  return read === current ? reply : new Promise(() => {});
}

/**
 * @param {Response} response to a request to save
 * @param {File} file
 * @param {string} text
 */
export function noteSave(response, file, text) {
  if (response.ok) readOf(file).saved = text;
  return response;
}

/**
 * A failed read takes the place of upstream's notice for a binary file.
 * @param {{content: string}} state
 * @param {File} file
 */
export function editorState(state, file) {
  readOf(file).buffer = state.content;
  const failed = Boolean(errorOf(file));
  if (!failed && !readOf(file).readOnly) return state;
  return { ...state, handleSave() {}, ...(failed && { isBinary: true }) };
}

/**
 * @param {object} text
 * @param {File} file
 * @param {(type: string, props: object) => unknown} jsx
 */
export function notice(text, file, jsx) {
  const error = errorOf(file);
  if (!error) return text;
  const message = jsx("span", { className: "kit-read-error", role: "alert", children: `${error}\n${file.path}` });
  return { title: "Cannot open this file", message };
}

/**
 * @param {unknown} button
 * @param {File} file
 * @param {(type: string, props: object) => unknown} jsx
 */
export function saveButton(button, file, jsx) {
  if (!readOf(file).readOnly) return button;
  return jsx("span", { className: "kit-read-only", title: "This file is outside the project", children: "Read-only" });
}

/**
 * @param {string} hint upstream's, which offers Ctrl+S
 * @param {File} file
 */
export function shortcutsHint(hint, file) {
  return readOf(file).readOnly ? "Outside the project" : hint;
}

/**
 * Props for the CodeMirror component.
 * @param {object} props
 * @param {File} file
 */
export function editorProps(props, file) {
  const readOnly = Boolean(readOf(file).readOnly);
  const request = requests.get(file);
  /** @param {{view?: any} | null} editor */
  const ref = (editor) => {
    if (!editor?.view || !request?.position || request.revealedIn === editor.view) return;
    request.revealedIn = editor.view;
    reveal(editor.view, request.position);
  };
  return { ...props, readOnly, ref };
}

/**
 * @param {any} view a CodeMirror EditorView
 * @param {Position} position
 */
function reveal(view, { line, column, lastLine }) {
  const { doc } = view.state;
  const lineAt = (/** @type {number} */ number) => doc.line(Math.min(Math.max(number, 1), doc.lines));
  const first = lineAt(line);
  const head = Math.min(first.from + Math.max(column - 1, 0), first.to);
  view.dispatch({
    selection: { head, anchor: lastLine > line ? lineAt(lastLine).to : head },
    effects: view.constructor.scrollIntoView(head, { y: "center" }),
  });
}
