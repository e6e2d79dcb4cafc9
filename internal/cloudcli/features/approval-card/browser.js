/** What has no glyph, passes for a space, or turns the text around. */
const UNSEEN = /(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** The arguments that say what will run and where. They come first, and the others scroll below them. */
const DECISIVE = /^(command|url)$|path/i;

/**
 * @param {unknown} upstreams
 * @param {unknown} input the tool's arguments
 * @param {Upstream.Jsx} jsx
 */
export function toolInput(upstreams, input, jsx) {
  if (typeof input !== "object" || input === null) return upstreams;
  const entries = Object.entries(input).sort(([a], [b]) => Number(DECISIVE.test(b)) - Number(DECISIVE.test(a)));
  const children = entries.flatMap(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    const lines = text.split("\n").length;
    // Blank lines can push a command's end out of view, so their number is said.
    const label = lines > 1 ? `${name} · ${lines} lines` : name;
    return [jsx("dt", { children: exact(label) }, `${name}:name`), jsx("dd", { children: exact(text) }, name)];
  });
  return jsx("dl", { className: "kit-tool-input", tabIndex: 0, children });
}

/** @param {string} text */
function exact(text) {
  return text.replace(UNSEEN, (char) => `‹U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`);
}
