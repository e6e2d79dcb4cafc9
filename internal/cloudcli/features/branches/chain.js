// A transcript is a tree, and the model is given one path through it. This picks the path as `claude --resume` does.

import { blocksOf, isFiller, textOf } from "../shared/messages.js";
import { isTyped, readRow } from "../shared/typed.js";

/**
 * @typedef {object} Node
 * @property {Claude.Row} row
 * @property {number} at its place in the file
 * @property {number} exits how many processes had ended by then
 * @property {Node} [parent] always earlier in the file, so there is no loop
 * @property {boolean} [rewound] a terminal went back to write this prompt
 *
 * @typedef {{lost: Claude.Row[], next?: Claude.Row}} Fork the rows that were lost, and the first to take their place
 */

/** The types of row that a conversation can end in. */
const LEAVES = ["user", "assistant", "system", "attachment"];

/**
 * Each row once, without the turns that were edited away, rewound or lost to a fork.
 * @param {Claude.Row[]} rows in the transcript's order
 * @param {boolean} isHeld a running process goes on from what was said last, and marks that only later
 * @returns {{kept: Claude.Row[], forks: Fork[]}}
 */
export function conversationIn(rows, isHeld) {
  const { nodes, once, newest, marked } = readTree(rows);
  const resumed = !marked || (pathTo(newest).has(marked.node) && !marked.isFinal) ? newest : marked.node;
  const path = pathTo(isHeld ? nodes.findLast(speaks) : resumed);
  const answered = new Set([...path].flatMap((node) => (node ? resultsIn(node) : [])));

  /** @type {Set<Claude.Row>} */
  const dropped = new Set();
  /** @type {Fork[]} */
  const forks = [];
  for (const { branch, rival } of sideBranches(nodes, path)) {
    const first = branch.find(speaks);
    // Tools that ran side by side leave their results off the path. A process that only looked in leaves fillers.
    const isStale = branch.some((node) => isFiller(node.row) || resultsIn(node).some((id) => answered.has(id)));
    // A resumed CLI can leave out a tool call that never ran.
    const isEmpty = !branch.some((node) => beginsTurn(node) || hasWords(node) || resultsIn(node).length > 0);
    const isOtherTurn = first && !isEmpty && (beginsTurn(first) || !rival || beginsTurn(rival));
    if (isStale || isOtherTurn) for (const { row } of branch) dropped.add(row);
    if (!isOtherTurn) continue;
    const onPurpose = rival ? replaces(rival, branch) : marked?.isFinal;
    if (!onPurpose) forks.push({ lost: branch.map(({ row }) => row), next: rival?.row });
  }
  return { kept: once.filter((row) => !dropped.has(row)), forks };
}

/** @param {Claude.Row[]} rows */
function readTree(rows) {
  /** @type {Map<string | null | undefined, Node>} */
  const nodes = new Map();
  /** @type {Claude.Row[]} */
  const once = [];
  const others = new Set();
  /** @type {Node | undefined} */
  let newest;
  /** The newest prompt. The mark of a rewind follows it, and can follow a quick reply too. @type {Node | undefined} */
  let prompt;
  /** Where the last process to say so had got to. It is final if the user chose it. @type {{node?: Node, isFinal: boolean} | undefined} */
  let marked;
  let exits = 0;

  for (const [at, row] of rows.entries()) {
    if (row.type === "cost-state") exits++;
    if (row.type === "last-prompt" && row.leafUuid !== undefined) {
      const node = nodes.get(row.leafUuid);
      const isFinal = Boolean(row.explicit || (marked?.isFinal && marked.node === node));
      marked = node || row.leafUuid === null ? { node, isFinal } : undefined;
      if (row.explicit && prompt) prompt.rewound = true;
    }
    if (!row.uuid || row.parentUuid === undefined || row.isSidechain) {
      if (!row.uuid || !others.has(row.uuid)) once.push(row);
      others.add(row.uuid);
      continue;
    }
    const isNew = !nodes.has(row.uuid);
    const node = nodes.get(row.uuid) ?? { row, at, exits, parent: parentOf(row, nodes, newest) };
    nodes.set(row.uuid, node);
    if (LEAVES.includes(row.type ?? "")) newest = node;
    if (isNew) once.push(row);
    if (beginsTurn(node)) prompt = node;
    if (row.subtype === "compact_boundary") marked = undefined;
    if (marked?.isFinal) marked = marked.node && { node: marked.node, isFinal: false };
  }
  return { nodes: [...nodes.values()], once, newest, marked };
}

/** @param {Claude.Row} row @param {Map<string | null | undefined, Node>} nodes @param {Node} [previous] */
function parentOf(row, nodes, previous) {
  const isBoundary = row.subtype === "compact_boundary";
  // A summary of a part names the row before that part, which the model still knows of.
  if (isBoundary && row.compactMetadata?.messagesSummarized) return previous;
  if (!isBoundary && !row.parentUuid) return undefined;
  // A damaged line must not hide all that came before it.
  return nodes.get(isBoundary ? row.logicalParentUuid : row.parentUuid) ?? previous;
}

/** From the leaf up. @param {Node | undefined} leaf */
function pathTo(leaf) {
  /** @type {Set<Node | undefined>} */
  const path = new Set();
  for (let node = leaf; node; node = node.parent) path.add(node);
  return path;
}

/**
 * What hangs from the path, each with the first row on the path that speaks below that point.
 * @param {Node[]} nodes @param {Set<Node | undefined>} path
 */
function sideBranches(nodes, path) {
  /** By the node above it, or undefined for the top. @type {Map<Node | undefined, Node | undefined>} */
  const rivals = new Map();
  /** @type {Node | undefined} */
  let below;
  const replies = new Set();
  for (const node of /** @type {Set<Node>} */ (path)) {
    rivals.set(node, below);
    if (speaks(node)) below = node;
    if (node.row.type === "assistant" && node.row.message?.id) replies.add(node.row.message.id);
  }
  rivals.set(undefined, below);

  /** @type {Map<Node | undefined, {branch: Node[], rival?: Node}>} */
  const sides = new Map();
  for (const node of nodes) {
    if (path.has(node)) continue;
    // A reply is a row for each of its blocks, and the path can leave it at any of them.
    if (rivals.has(node.parent) && replies.has(node.row.message?.id) && !isFiller(node.row)) {
      rivals.set(node, rivals.get(node.parent));
      continue;
    }
    const side = sides.get(node.parent) ?? { branch: [], rival: rivals.get(node.parent) };
    side.branch.push(node);
    sides.set(node, side);
  }
  return new Set(sides.values());
}

/** The tool calls that a row answers. @param {Node} node */
function resultsIn({ row }) {
  return blocksOf(row).flatMap((block) => (block?.type === "tool_result" ? [block.tool_use_id] : []));
}

/** @param {Node} node */
function beginsTurn({ row }) {
  return row.type === "user" && ["message", "command", "shell", "report"].includes(readRow(row).kind);
}

/** @param {Node} node */
function hasWords({ row }) {
  return row.type === "assistant" && !isFiller(row) && textOf(row).trim() !== "";
}

/** Thinking alone does not count, as a resumed CLI leaves it out. @param {Node} node */
function speaks(node) {
  return beginsTurn(node) || hasWords(node) || blocksOf(node.row).some((block) => block?.type === "tool_use");
}

/** Whether the user wrote a prompt in place of a branch. @param {Node} rival @param {Node[]} branch */
function replaces(rival, branch) {
  const spoken = branch.filter(speaks);
  return (
    isTyped(rival.row) &&
    spoken.every(({ at }) => at < rival.at) &&
    (rival.rewound || isEdit(rival, spoken[0]) || isWithdrawn(rival, spoken))
  );
}

/** Esc before the reply puts a terminal's prompt back in its box. @param {Node} prompt @param {Node[]} spoken */
function isWithdrawn(prompt, spoken) {
  return [prompt, ...spoken].every(({ row }) => row.entrypoint === "cli" && isTyped(row));
}

/**
 * CloudCLI, the one program that edits, leaves no sign but its name. An edit takes a new process, though:
 * if the one that wrote the reply above was still there when another program joined in, it has simply gone on.
 * @param {Node} prompt @param {Node} replaced
 */
function isEdit(prompt, replaced) {
  const byCloudCLI = (/** @type {Node} */ { row }) => (row.entrypoint ?? "sdk-ts") === "sdk-ts";
  const above = prompt.parent;
  const wentOn = above && byCloudCLI(above) && !byCloudCLI(replaced) && above.exits === replaced.exits;
  return byCloudCLI(prompt) && isTyped(replaced.row) && !wentOn;
}
