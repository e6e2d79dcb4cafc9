// Takes the editor to the line that a link names.

/** @typedef {{line: number, column: number, lastLine: number}} Position */

/** @type {{path: string, position?: Position} | undefined} */
let expected;
/** @type {Position | undefined} */
let wanted;
/** The editor that has gone there. It is another after each read. @type {unknown} */
let revealedIn;

/**
 * @param {string} path about to be opened
 * @param {Position} [position]
 */
export function expectPosition(path, position) {
  expected = { path, position };
}

/** @param {string} path that is being opened now */
export function takePosition(path) {
  wanted = expected?.path === path ? expected.position : undefined;
  expected = revealedIn = undefined;
}

/** @param {Upstream.EditorView} [view] */
export function revealPosition(view) {
  if (!view || !wanted || revealedIn === view) return;
  revealedIn = view;
  const { line, column, lastLine } = wanted;
  const { doc } = view.state;
  const lineAt = (/** @type {number} */ number) => doc.line(Math.min(Math.max(number, 1), doc.lines));
  const first = lineAt(line);
  const head = Math.min(first.from + Math.max(column - 1, 0), first.to);
  view.dispatch({
    selection: { head, anchor: lastLine > line ? lineAt(lastLine).to : head },
    effects: view.constructor.scrollIntoView(head, { y: "center" }),
  });
}
