// Text from an agent, drawn so that what is read is what will run.

import { el } from "./dom.js";

// What has no glyph or passes for a space, but for the joiners and selectors inside an emoji.
const unseen =
  /(?![ \t\n]|(?<=\p{Extended_Pictographic})\ufe0f|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d\p{Extended_Pictographic})[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
const rightToLeft =
  /(?=[\p{L}\p{M}\p{N}\p{P}\p{S}])[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const special = new RegExp(`(\n)|(${unseen.source})|((?:${rightToLeft.source})+)`, "u");

/**
 * Splits a text where a browser would hide or reorder part of it. An unseen character becomes its code.
 * @param {string} text
 */
export function exactPieces(text) {
  const kinds = /** @type {const} */ (["plain", "newline", "unseen", "rightToLeft"]);
  return text.split(special).flatMap((piece, i) => {
    const kind = kinds[i % kinds.length];
    return piece ? [{ kind, text: kind === "unseen" ? codeOf(piece) : piece }] : [];
  });
}

/** @param {string} char */
function codeOf(char) {
  return char === "\r" ? "CR" : `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Each right-to-left word is isolated, or "mv A B" could read as "mv B A". @param {string} text */
export function exact(text) {
  const nodes = document.createDocumentFragment();
  for (const { kind, text: piece } of exactPieces(text)) {
    nodes.append(kind === "plain" ? piece : el(kind === "rightToLeft" ? "bdi" : "span", kind, piece));
  }
  return nodes;
}
