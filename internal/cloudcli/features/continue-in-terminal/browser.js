import { fetchSignedIn } from "../shared/signed-in.js";

const LABEL = "Continue in a terminal";

/**
 * Puts it after the entry that copies the session's id.
 * @param {{key: string, icon: unknown}[]} entries @param {string} sessionId @param {string} provider
 */
export function items(entries, sessionId, provider) {
  if (provider !== "claude") return entries;
  const own = {
    key: "kit-terminal",
    label: LABEL,
    description: "Copies the command.",
    onSelect: () => showCommand(sessionId),
  };
  return entries.flatMap((entry) => (entry.key === "copy" ? [entry, { ...own, icon: entry.icon }] : [entry]));
}

/** @param {null} _none @param {{id: string, __provider: string}} session @param {Upstream.React} React */
export function sheetButton(_none, { id, __provider }, React) {
  const props = { type: "button", className: "kit-terminal-button", onClick: () => showCommand(id) };
  return __provider === "claude" ? React.createElement("button", props, LABEL) : null;
}

/** The command is shown too: a browser may refuse to copy, and a phone's clipboard is seldom the desk's. @param {string} sessionId */
async function showCommand(sessionId) {
  const { command, error } = await fetchSignedIn(`/api/kit/terminal-command/${encodeURIComponent(sessionId)}`)
    .then((response) => response.json())
    .catch(() => ({ error: "there is no connection to CloudCLI" }));
  const where = "Run this on the machine that runs CloudCLI.";
  const note = element("p", command ? where : `There is no command: ${error}.`);
  const dialog = element("dialog");
  const copy = () =>
    navigator.clipboard?.writeText(command).then(
      () => note.replaceChildren(`Copied. ${where}`),
      () => {}, // Safari wants the copy within the tap, which the button gives it
    );
  const close = Object.assign(element("button", "Close"), { onclick: () => dialog.close() });
  const again = command && navigator.clipboard ? [Object.assign(element("button", "Copy"), { onclick: copy })] : [];
  dialog.className = "kit-terminal";
  dialog.append(element("h2", LABEL), ...(command ? [element("pre", command)] : []), note, ...again, close);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  if (command) await copy();
}

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag */
function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}
