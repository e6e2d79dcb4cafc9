// The user's own messages.

/** @import { Draft } from "./types" */
/** @import { Outgoing } from "./outbox.js" */
import { attachment } from "./attachments.js";
import { button, el } from "./dom.js";
import { discard, retry } from "./outbox.js";

/** @param {string} session @param {Draft} draft @param {HTMLElement} status */
export function bubble(session, draft, status) {
  const files = draft.files.map((name) => attachment(session, name));
  return el("div", "user", draft.text && el("p", "", draft.text), el("div", "files", ...files), status);
}

/** A message that the hub has not acknowledged. @param {Outgoing} message @param {(draft: Draft) => void} edit */
export function unsent(message, edit) {
  const takeBack = () => {
    edit(message);
    discard(message);
  };
  const status = message.refusal
    ? el(
        "div",
        "status error",
        `Not sent. ${message.refusal}`,
        button("quiet", takeBack, "Edit"),
        button("quiet", () => retry(message), "Retry"),
      )
    : el("div", "status", "Sending…");
  return bubble(message.session, message, status);
}
