import { h, renderers, row, upstream } from "./row.js";

// For a feature that has no browser half of its own.
/** @param {import("./row.js").Row["tone"]} tone @returns {(message: import("./row.js").Drawn) => unknown} */
const plainRow =
  (tone) =>
  ({ content, kit }) =>
    row({ tone, text: kit.text ?? content, since: kit.since, details: kit.details });
renderers.set("note", plainRow("done"));
renderers.set("warning", plainRow("warn"));
renderers.set("output", ({ kit }) => h("pre", { className: "kit-output", tabIndex: 0 }, kit.text));

/**
 * @param {object} none
 * @param {Upstream.Frame} message
 */
export function fields(none, { kit, role }) {
  if (!renderers.has(kit?.type ?? "")) return none;
  // With a type of its own the row does not stand for Claude, so the reply after it keeps its heading.
  return role === "assistant" ? { kit, type: "kit" } : { kit };
}

/**
 * @param {unknown} element what upstream would draw
 * @param {import("./row.js").Drawn} message
 * @param {typeof upstream} parts
 */
export function draw(element, message, parts) {
  const render = renderers.get(message.kit?.type);
  if (!render) return element;
  Object.assign(upstream, parts);
  return render(message, element);
}
