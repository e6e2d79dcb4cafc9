// A row above Settings. React only holds its place, so a new figure renders nothing else again.

import { fetchSignedIn } from "../shared/signed-in.js";
import { loadChip } from "./chip.js";

const refreshEvery = 60_000;
const firstRetry = 2_000;

/** @type {import("./chip.js").Chip | null} */
let chip = null;
let timer = 0;
let retry = firstRetry;

/**
 * @param {{props: {className: string}}} settings the Settings button, whose look the chip borrows
 * @param {{jsx: Upstream.Jsx, jsxs: Upstream.Jsx, Fragment: unknown}} jsx
 */
export function addChip(settings, jsx) {
  const place = jsx.jsx("div", { className: "kit-cost-chip", "data-row": settings.props.className, ref: attach });
  return jsx.jsxs(jsx.Fragment, { children: [place, settings] });
}

/** @param {HTMLElement | null} place */
function attach(place) {
  if (!place) return;
  draw(place);
  timer ||= window.setTimeout(refresh);
}

async function refresh() {
  chip = await loadChip(fetchAsset);
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".kit-cost-chip")).forEach(draw);
  // The first report is written while the server starts, so a missing one is asked for again soon.
  retry = chip && !chip.expires ? Math.min(retry * 1.5, refreshEvery) : firstRetry;
  clearTimeout(timer);
  timer = window.setTimeout(refresh, retry > firstRetry ? retry : refreshEvery);
}

document.addEventListener("visibilitychange", () => timer && !document.hidden && refresh());

/** @param {string} file */
function fetchAsset(file) {
  // A request that hangs would leave the last figure standing for good.
  const timeout = new Promise((_, reject) => setTimeout(reject, 20_000));
  return Promise.race([fetchSignedIn(`/api/plugins/cost/assets/${file}`), timeout]);
}

/** @param {HTMLElement} place */
function draw(place) {
  if (!chip) return place.replaceChildren();
  const button = place.querySelector("button") ?? build(place);
  button.title = chip.details.join("\n");
  button.classList.toggle("kit-cost-alarm", chip.alarm === true);
  button.lastElementChild?.replaceChildren(chip.text);
  place.lastElementChild?.replaceChildren(...chip.details.map((line) => element("li", line)));
}

/**
 * A phone has no tooltips, so a press shows the same lines.
 * @param {HTMLElement} place
 */
function build(place) {
  const button = element("button", element("i"), element("span"));
  const details = element("ul");
  button.className = place.dataset.row ?? "";
  button.ariaExpanded = "false";
  button.addEventListener("click", () => {
    button.ariaExpanded = String(button.ariaExpanded !== "true");
  });
  place.append(button, details);
  return button;
}

/**
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
