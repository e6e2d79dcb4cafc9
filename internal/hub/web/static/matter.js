// What a card asks about, with nothing cut or folded.

/** @import { Ask, File } from "./types" */
/** @import { Child } from "./dom.js" */
import { el, rendered } from "./dom.js";
import { exact } from "./exact.js";
import { within } from "./format.js";
import { diffView, tally } from "./tool.js";

/** @param {string | undefined} label @param {string} text @param {Child} [after] */
const fact = (label, text, after) => el("p", "fact", label && el("b", "", exact(label), " "), exact(text), after);

/** Several files are listed before their diffs, so that one long diff does not push the other paths away. @param {File[]} files @param {string} dir */
function fileViews(files, dir) {
  const heading = (/** @type {File} */ { verb, path, diff }) => fact(verb, within(path, dir, ""), diff && tally(diff));
  const listed = files.map((file) => el("div", "", heading(file), file.note && el("p", "note", file.note)));
  const diffs = files.map((file) => file.diff && el("div", "", files.length > 1 && heading(file), diffView(file.diff)));
  return { listed, diffs };
}

/** @param {string} html */
function planView(html) {
  const plan = el("div", "prose", rendered(html));
  for (const element of plan.querySelectorAll("*")) {
    for (const node of [...element.childNodes]) if (node instanceof Text) node.replaceWith(exact(node.data));
  }
  return plan;
}

/** @param {Ask} ask @param {string | undefined} plan @param {string} dir */
export function matter({ tool, details = [], files = [], note }, plan, dir) {
  const { listed, diffs } = fileViews(files, dir);
  const view = el("div", "matter");
  const parts = [
    plan && planView(plan),
    tool?.subject && el("pre", "subject", exact(tool.subject)),
    ...listed,
    ...details.map(({ label, text }) => fact(label, text)),
    tool?.input && fact("", tool.input), // only an older log has this, or a diff here
    tool?.diff && diffView(tool.diff),
    note && el("p", "note", note),
    ...diffs,
  ];
  for (const part of parts) if (part) view.append(part);
  return view;
}
