// The line at the top of the page while there is no connection.

const DOWN = "No connection to CloudCLI. Reconnecting…";

/** @type {HTMLElement | undefined} */
let banner;
/** What became of the things that the user did meanwhile. @type {Set<string>} */
const notes = new Set();

/** @param {boolean} isDown */
export function showDown(isDown) {
  if (isDown && !banner) {
    banner = Object.assign(document.createElement("div"), { className: "kit-connection" });
    banner.setAttribute("role", "alert");
    document.body.append(banner);
  } else if (!isDown) {
    banner?.remove();
    banner = undefined;
    notes.clear();
  }
  draw();
}

/** Adds a sentence, now or when the connection proves to be down. Call the result to take it back. @param {string} text */
export function noteWhileDown(text) {
  notes.add(text);
  draw();
  return () => notes.delete(text);
}

function draw() {
  const text = [DOWN, ...notes].join("\n");
  if (banner && banner.textContent !== text) banner.textContent = text;
}
