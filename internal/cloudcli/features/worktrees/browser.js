// The sidebar keeps a repository's row selected, while the main pane is given one of its checkouts.

import { checkoutOf, MainPane, paneContext } from "./pane.js";
import { Picker } from "./picker.js";

export { draftOwner, shownProjectId } from "./pane.js";
export { removalNote, removeRow } from "./removal.js";

/**
 * @param {unknown} pane
 * @param {Upstream.React} React
 * @param {Upstream.Api} api
 */
export function mainPane(pane, React, api) {
  return React.createElement(MainPane, { pane, React, api });
}

/**
 * @param {null} _nothing
 * @param {Upstream.React} React
 */
export function picker(_nothing, React) {
  return React.createElement(
    paneContext(React).Consumer,
    null,
    (/** @type {import("./picker.js").Choice | null} */ choice) =>
      choice && choice.checkouts.length > 1 ? React.createElement(Picker, { ...choice, React }) : null,
  );
}

/**
 * @param {null} _nothing
 * @param {import("./pane.js").Session} session
 * @param {Upstream.React} React
 */
export function badge(_nothing, session, React) {
  const checkout = checkoutOf(session);
  if (!checkout?.badge) return null;
  const title = checkout.deleted ? `${checkout.path} (deleted)` : checkout.path;
  return React.createElement("span", { className: "kit-checkout-badge", title }, checkout.badge);
}
