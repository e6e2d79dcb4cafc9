// The row that features share: a dot, a sentence, a clock, a bar and a disclosure.

import { duration } from "../shared/format.js";
import { onTick } from "./clock.js";

/** The app's own, known from the first row that is drawn. */
export const upstream = /** @type {{React: Upstream.React, Markdown: unknown}} */ ({});

/** @typedef {{content: string, timestamp: string, kit: Upstream.Drawing}} Drawn */

/**
 * Draws the messages whose `kit.type` is its key, given the element that upstream would draw.
 * @type {Map<string, (message: Drawn, element: unknown) => unknown>}
 */
export const renderers = new Map();

/**
 * React's createElement, for use inside a renderer.
 * @param {...unknown} args
 */
export const h = (...args) => upstream.React.createElement(...args);

/**
 * @typedef {object} Row
 * @property {"live" | "done" | "warn" | "failed"} tone
 * @property {string} text
 * @property {number} [since] with this time, in ms, a clock counts up
 * @property {number} [until] with this too, it counts down and a bar drains
 * @property {(elapsed: number) => number} [percent] fills a bar, given the ms since `since`
 * @property {{label: string, text?: string, markdown?: string}} [details]
 * @property {{label: string, onClick: () => void}} [action]
 */

/** @param {Row} props */
export function row({ tone, text, since, until, percent, details, action }) {
  return h(
    "div",
    { className: `kit-row kit-row-${tone}` },
    h("span", { className: "kit-row-dot", "aria-hidden": true }),
    h("span", { className: "kit-row-text" }, text),
    since !== undefined && h(Meter, { since, until, percent }),
    action && h("button", { type: "button", className: "kit-row-action", onClick: action.onClick }, action.label),
    details && h(Details, details),
  );
}

/** @param {{since: number} & Pick<Row, "until" | "percent">} props */
function Meter({ since, until, percent }) {
  const [now, setNow] = upstream.React.useState(Date.now);
  upstream.React.useEffect(() => onTick(() => setNow(Date.now())), []);

  /** @param {string} text */
  const figure = (text) => h("span", { className: "kit-row-clock" }, text);
  if (until !== undefined) {
    const left = Math.max(0, until - now);
    return h(upstream.React.Fragment, null, bar((100 * left) / (until - since)), figure(`${duration(left)} left`));
  }
  const elapsed = Math.max(0, now - since);
  if (!percent) return figure(duration(elapsed));
  const done = percent(elapsed);
  return h(upstream.React.Fragment, null, bar(done), figure(`${done}% · ${duration(elapsed)}`));
}

/** @param {number} percent */
function bar(percent) {
  const width = Math.min(100, percent || 0);
  return h(
    "span",
    { className: "kit-row-bar", role: "progressbar", "aria-valuenow": Math.round(width) },
    h("span", { style: { width: `${width}%` } }),
  );
}

/** The contents that are unfolded. A live row is mounted anew when history takes its place. @type {Set<string>} */
const unfolded = new Set();

/** @param {NonNullable<Row["details"]>} props */
function Details({ label, text, markdown }) {
  // A summary or a pasted log can be huge, so it is drawn only once asked for.
  const content = markdown ?? text ?? "";
  const [open, setOpen] = upstream.React.useState(unfolded.has(content));
  /** @param {Event} event */
  function toggle(event) {
    event.preventDefault();
    unfolded[open ? "delete" : "add"](content);
    setOpen(!open);
  }
  return h(
    "details",
    { className: "kit-row-details", open },
    h("summary", { onClick: toggle }, label),
    h(
      "div",
      { className: "kit-row-body" },
      open && text && h("div", { className: "kit-row-plain" }, text),
      open && markdown && h(upstream.Markdown, { className: "prose prose-sm max-w-none dark:prose-invert" }, markdown),
    ),
  );
}
