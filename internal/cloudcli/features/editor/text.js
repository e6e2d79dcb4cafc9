// The editor's text beside the file's.

const LINE_END = /\r\n?|\n/g;

/** The text as the editor holds it. @param {string} text */
export function withPlainLineEnds(text) {
  return text.replace(LINE_END, "\n");
}

/**
 * Gives each line the ending that it had in the file, and a new line the file's first.
 * @param {string} edited @param {string} original
 */
export function withLineEndsOf(edited, original) {
  const ends = original.match(LINE_END) ?? [];
  const lines = original.split(LINE_END);
  /** By a line's text, its endings from the last to the first. @type {Map<string, string[]>} */
  const endsOf = new Map();
  for (let index = ends.length - 1; index >= 0; index--) {
    const known = endsOf.get(lines[index]) ?? [];
    known.push(ends[index]);
    endsOf.set(lines[index], known);
  }
  const editedLines = edited.split(LINE_END);
  const last = editedLines.pop();
  return editedLines.map((line) => line + (endsOf.get(line)?.pop() ?? ends[0] ?? "\n")).join("") + last;
}

/** @typedef {{old_string: string, new_string: string}} Change */

/**
 * A tool's change of a few lines as a change of the whole file, or null if it has no one place there any more.
 * @param {Change} change @param {string} content
 * @returns {Change | null}
 */
export function inWholeFile(change, content) {
  const [whole, before, after] = [content, change.old_string, change.new_string].map(withPlainLineEnds);
  const at = whole.indexOf(after);
  if (at < 0 || at !== whole.lastIndexOf(after)) return null;
  return { old_string: whole.slice(0, at) + before + whole.slice(at + after.length), new_string: whole };
}
