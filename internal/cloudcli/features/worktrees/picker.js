// A select-only combobox. A native <select> cannot line its options up in columns.

/** @typedef {import("./rows.js").Checkout} Checkout */

const LIST_ID = "kit-checkouts";

/** @typedef {{checkouts: Checkout[], picked: Checkout, onPick: (checkout: Checkout) => void}} Choice */

/** @param {Choice & {React: Upstream.React}} props */
export function Picker({ checkouts, picked, onPick, React }) {
  const h = React.createElement;
  // It is null while the list is shut.
  const [active, setActive] = React.useState(/** @type {number | null} */ (null));
  const isOpen = active !== null;
  const activeId = isOpen ? `${LIST_ID}-${active}` : undefined;
  React.useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  /** @param {number} index */
  function choose(index) {
    if (checkouts[index]) onPick(checkouts[index]);
    setActive(null);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const current = active ?? checkouts.indexOf(picked);
    const target = indexAfterKey(event.key, current, checkouts);
    const confirms = event.key === "Enter" || event.key === " ";
    if (isOpen && event.key === "Escape") setActive(null);
    else if (isOpen && confirms) choose(current);
    else if (!isOpen && (confirms || event.key.startsWith("Arrow"))) setActive(current);
    else if (target >= 0) setActive(target);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {Checkout} checkout */
  const columns = ({ name, branch }) => [
    h("span", { className: "kit-checkout-name" }, name),
    h("span", { className: "kit-checkout-branch" }, branch),
  ];
  const control = {
    role: "combobox",
    tabIndex: 0,
    title: picked.path,
    "aria-label": "Worktree",
    "aria-controls": LIST_ID,
    "aria-expanded": isOpen,
    "aria-activedescendant": activeId,
    onKeyDown,
    onClick: () => setActive(isOpen ? null : checkouts.indexOf(picked)),
    onBlur: () => setActive(null),
  };
  const options = checkouts.map((checkout, index) => {
    const option = {
      key: checkout.path,
      id: `${LIST_ID}-${index}`,
      role: "option",
      title: checkout.path,
      "aria-selected": checkout === picked,
      "data-active": index === active,
      onMouseMove: () => setActive(index),
      onClick: () => choose(index),
    };
    return h("div", option, ...columns(checkout));
  });
  // A press in the list must not take the focus, which would shut it before the click.
  const list = {
    id: LIST_ID,
    role: "listbox",
    tabIndex: -1,
    onMouseDown: (/** @type {Event} */ event) => event.preventDefault(),
  };

  return h(
    "div",
    { className: "kit-checkout-picker" },
    h("div", control, h("span", { className: "kit-checkout-label" }, "Worktree"), ...columns(picked)),
    isOpen && h("div", list, options),
  );
}

/**
 * Where a key moves the highlight, or -1.
 * @param {string} key
 * @param {number} current
 * @param {{name: string}[]} checkouts
 */
export function indexAfterKey(key, current, checkouts) {
  const last = checkouts.length - 1;
  if (key === "ArrowDown") return Math.min(current + 1, last);
  if (key === "ArrowUp") return Math.max(current - 1, 0);
  if (key === "Home") return 0;
  if (key === "End") return last;
  const begins = checkouts.map(({ name }) => name.replace(/^[._-]/, "")[0]?.toLowerCase() === key.toLowerCase());
  const later = begins.indexOf(true, current + 1);
  return later >= 0 ? later : begins.indexOf(true);
}
