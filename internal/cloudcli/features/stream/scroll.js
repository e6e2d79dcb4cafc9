// Upstream scrolls when a row is added, but not when one grows.

/** How far from the end a reader still counts as following, in px. */
const SLACK = 50;

/** @type {ResizeObserver | undefined} */
let observer;
const stopFollowing = () => observer?.disconnect();

/** Call before a redraw: a reader who is at the end of the chat stays there. */
export function followTheEnd() {
  const pane = document.querySelector(".chat-messages-pane");
  if (!pane || !isAtEnd(pane)) return;
  stopFollowing();

  let position = pane.scrollTop;
  let height = pane.scrollHeight;
  observer = new ResizeObserver(() => {
    const scrolledUp = pane.scrollTop < position && !isAtEnd(pane);
    if (scrolledUp || pane.scrollHeight === height) return;
    height = pane.scrollHeight;
    pane.scrollTop = pane.scrollHeight;
    position = pane.scrollTop;
  });
  for (const content of pane.children) observer.observe(content);
  // Rows are laid out lazily, so the height can change long after a redraw. A click may unfold one on purpose.
  document.addEventListener("click", stopFollowing, { capture: true, once: true });
}

/** @param {Element} pane */
function isAtEnd(pane) {
  return pane.scrollHeight - pane.scrollTop - pane.clientHeight <= SLACK;
}
