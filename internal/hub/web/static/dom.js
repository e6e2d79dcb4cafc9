// Building blocks. Children are nodes or text, so nothing here can turn text into markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Partial<HTMLElementTagNameMap[T]>} properties a class name, or properties
 * @param {...Child} children
 */
export function el(tag, properties = "", ...children) {
  const node = document.createElement(tag);
  Object.assign(node, typeof properties === "string" ? { className: properties } : properties);
  node.append(...present(children));
  return node;
}

/** @param {Element} node @param {...Child} children */
export function fill(node, ...children) {
  node.replaceChildren(...present(children));
}

/** Markdown that the hub has rendered, which is the only HTML that the page takes. */
export function rendered(html = "") {
  const { content } = el("template", { innerHTML: html });
  for (const link of content.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  }
  return content;
}

const iconPaths = {
  back: "M15 5l-7 7 7 7",
  more: "M4.5 12h1M11.5 12h1M18.5 12h1",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  send: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  stop: "M8 8h8v8H8z",
};

/** @param {keyof typeof iconPaths} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", iconPaths[name]);
  return svg;
}

/**
 * A button that is disabled while its action runs, and shows the action's failure.
 * @param {string} className @param {() => unknown} action @param {...Child} children
 */
export function button(className, action, ...children) {
  const node = el("button", { className, type: "button" }, ...children);
  node.onclick = async (event) => {
    // After the first click of two, another button can be under the pointer, such as the next card's Allow.
    if (event.detail > 1) return;
    try {
      const result = action();
      node.disabled = result instanceof Promise;
      await result;
    } catch (error) {
      toast(error);
    } finally {
      node.disabled = false;
    }
  };
  return node;
}

/** @param {keyof typeof iconPaths} name @param {string} label @param {() => unknown} action */
export function iconButton(name, label, action) {
  return Object.assign(button(`icon ${name}`, action, icon(name)), { ariaLabel: label, title: label });
}

/** A row of a menu. @param {string} label @param {string | undefined} detail @param {() => unknown} action */
export function option(label, detail, action, chosen = false) {
  const node = button("option", action, el("span", "label", label), detail && el("span", "detail", detail));
  node.classList.toggle("chosen", chosen);
  return node;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} message */
export function toast(message) {
  document.querySelector(".toast")?.remove();
  const node = el("div", { className: "toast", role: "alert", popover: "manual" }, messageOf(message));
  document.body.append(node);
  node.showPopover(); // above an open sheet
  setTimeout(() => node.remove(), 5000);
}

export function closeSheet() {
  document.querySelector("dialog")?.remove();
}

/** Shows a panel from the bottom of the screen, in place of any other. @param {string} title @param {...Child} children */
export function sheet(title, ...children) {
  closeSheet();
  const header = el("header", "", el("h2", "", title), iconButton("close", "Close", closeSheet));
  const body = el("div", { className: "sheet-body", tabIndex: -1, autofocus: true }, ...children);
  const dialog = el("dialog", { ariaLabel: title }, header, body);
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => {
    if (event.target === dialog) closeSheet();
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A sheet's content that has to be asked for. @param {string} waiting @param {Promise<Child[]>} content */
export function later(waiting, content) {
  const node = el("div", "", el("p", "hint", waiting));
  content.then(
    (children) => fill(node, ...children),
    (error) => fill(node, el("p", "hint error", messageOf(error))),
  );
  return node;
}
