/** @import { Item, Tool } from "./types" */
/** @import { Child } from "./dom.js" */
import { el, fill } from "./dom.js";
import { exact } from "./exact.js";
import { plainOutput, within } from "./format.js";

const shortDiff = 16;

/** @type {Record<string, string>} */
const lineClasses = { "+": "added", "-": "removed", "@": "hunk", "=": "path" };

/** @param {string} diff */
export function diffView(diff) {
  const lines = diff
    .replace(/^@@.*\n/, "")
    .replace(/\n$/, "")
    .split("\n");
  const view = el("pre", "diff");
  for (const line of lines) {
    const text = line[0] === "@" ? "⋯" : line.replace(/^=/, "");
    view.append(el("span", lineClasses[line[0]] ?? "", exact(text)));
  }
  return view;
}

/** A fold whose content is built when it is first opened. @param {string} className @param {Child[]} summary @param {() => Child[]} content */
export function fold(className, summary, content, open = false) {
  const node = el("details", { className, open }, el("summary", "", ...summary));
  const build = () => {
    if (node.open && node.childElementCount === 1) node.append(el("div", "", ...content()));
  };
  node.ontoggle = build;
  build();
  return node;
}

/** @param {string} diff */
export function tally(diff) {
  const count = (/** @type {RegExp} */ pattern) => diff.match(pattern)?.length ?? 0;
  const removed = count(/^-/gm); // none can also mean that the agent has not said what a write replaced
  const added = count(/^\+/gm);
  return el("span", "tally", added > 0 && el("ins", "", `+${added}`), removed > 0 && el("del", "", `−${removed}`));
}

/** A path is told by its end. @param {string} subject @param {string} dir */
function brief(subject, dir) {
  const text = within(subject, dir, "");
  const parts = text.split("/");
  return text.length > 32 && parts.length > 3 ? `…/${parts.slice(-2).join("/")}` : text;
}

/** A call and its result, each folded on its own. They can arrive in either order. */
export class ToolCard {
  #call = el("div");
  #result = el("div");
  element = el("div", "tool pending", this.#call, this.#result);
  /** The offset of the description on show. */
  at = 0;

  /** @param {Tool} tool @param {number} at @param {string} dir */
  describe(tool, at, dir) {
    if (at < this.at) return;
    this.at = at;
    this.element.classList.toggle("nested", Boolean(tool.nested));
    const { diff, input, subject = "" } = tool;
    const label = tool.path ? brief(subject, dir) : subject;
    const summary = [el("b", "", tool.name), el("span", "subject", label), diff && tally(diff)];
    const content = () => [
      diff && label.startsWith("…") && el("pre", "", subject),
      diff && diffView(diff),
      (input || !diff) && el("pre", "", input || subject || "No input"),
    ];
    const open = this.#call.querySelector("details")?.open || (diff ? diff.split("\n").length <= shortDiff : false);
    fill(this.#call, fold("call", summary, content, open));
  }

  /** @param {Item} result */
  finish({ text: output = "", failed }) {
    const text = plainOutput(output);
    this.element.classList.remove("pending");
    this.element.classList.toggle("failed", Boolean(failed));
    const preview = text.trimStart().slice(0, 200).split("\n")[0] || "No output";
    const summary = [el("b", "", failed ? "Failed" : "Result"), el("span", "subject", preview)];
    fill(
      this.#result,
      fold("result", summary, () => [el("pre", "", text || preview)]),
    );
  }
}
