// Turns the paths in a rendered Markdown tree (hast) into the links that CloudCLI opens in its editor.

import { isCodePath, pathsInProse } from "./paths.js";

/**
 * @typedef {object} HastNode
 * @property {string} type
 * @property {string} [value]
 * @property {string} [tagName]
 * @property {{className?: string[], href?: string}} [properties]
 * @property {HastNode[]} [children]
 */

/**
 * Changes the tree in place.
 * @param {HastNode} parent
 */
export function linkPaths(parent) {
  parent.children &&= parent.children.flatMap((node) => {
    if (node.type === "text") return linkProse(node.value ?? "");
    if (isLeftAlone(node)) return node;
    if (node.tagName === "code") return linkCode(node);
    linkPaths(node);
    return node;
  });
}

/** @param {HastNode} node */
function isLeftAlone(node) {
  const isMaths = node.properties?.className?.some((name) => /^(?:katex|math|language-math)/.test(name));
  return node.tagName === "a" || node.tagName === "pre" || isMaths;
}

/** @param {string} text */
function linkProse(text) {
  /** @type {HastNode[]} */
  const nodes = [];
  let linked = 0;
  for (const { start, end } of pathsInProse(text)) {
    const path = text.slice(start, end);
    if (start > linked) nodes.push({ type: "text", value: text.slice(linked, start) });
    nodes.push(link(path, { type: "text", value: path }));
    linked = end;
  }
  if (linked < text.length) nodes.push({ type: "text", value: text.slice(linked) });
  return nodes;
}

/** @param {HastNode} code */
function linkCode(code) {
  const path = code.children?.length === 1 ? code.children[0].value : undefined;
  if (!path || !isCodePath(path)) return code;
  const className = [...(code.properties?.className ?? []), "kit-path"];
  return link(path, { ...code, properties: { ...code.properties, className } });
}

/**
 * @param {string} path
 * @param {HastNode} child
 * @returns {HastNode}
 */
function link(path, child) {
  // Without a slash ahead of it, the colon of "main.go:12" would make an unknown URL scheme, which is dropped.
  const href = encodeURI(path.includes("/") ? path : `./${path}`);
  return { type: "element", tagName: "a", properties: { href }, children: [child] };
}
