/** @import { Ask, Item, Question } from "./types" */
import { call } from "./api.js";
import { button, el } from "./dom.js";
import { exact } from "./exact.js";
import { baseName } from "./format.js";
import { matter } from "./matter.js";
import { send } from "./outbox.js";
import { fold } from "./tool.js";

/** @param {Question} question @param {string} name */
function questionField(question, name) {
  const type = question.multi ? "checkbox" : "radio";
  const choices = question.choices ?? [];
  const boxes = choices.map((choice) => el("input", { type, name, value: choice.id }));
  const own = el("input", {
    placeholder: choices.length > 0 ? "Something else" : "Your answer",
    ariaLabel: "Your own answer",
  });
  const labels = choices.map(({ label, detail }, i) =>
    el("label", "choice", boxes[i], el("span", "", label, detail && el("span", "detail", detail))),
  );
  const element = el("fieldset", "", el("legend", "", question.text), ...labels, question.free && own);
  element.oninput = ({ target }) => {
    if (question.multi) return;
    if (target !== own) own.value = "";
    else for (const box of boxes) box.checked = false;
  };
  const replies = () =>
    [...boxes.filter((box) => box.checked).map((box) => box.value), own.value.trim()].filter(Boolean);
  return { element, replies };
}

/** An approval, a plan review or questions, waiting for an answer. @param {string} session @param {string} dir @param {Item} item @param {Ask} ask */
export function askCard(session, dir, item, ask) {
  const fields = (ask.questions ?? []).map((question, i) => questionField(question, `${item.id}/${i}`));
  const note = el("input", { placeholder: "Add a note (optional)", ariaLabel: "Note for the agent" });
  const answer = async (/** @type {string} */ option) => {
    const text = note.value.trim();
    if (text) {
      const sending = send(session, { text, files: [] }); // first, so that the agent reads it with the answer
      note.value = "";
      await sending;
    }
    await call("POST", `sessions/${session}/answers`, {
      id: item.id,
      option,
      replies: fields.map((field) => field.replies()),
    });
  };
  const buttons = ask.options.map(({ id, label, allows }, i) =>
    button(
      i === 0 && allows ? "primary" : `secondary ${allows ? "" : "error"}`,
      () => answer(id),
      el("span", "", exact(label)),
    ),
  );
  const files = ask.files ?? [];
  const about = files.length > 1 ? `${files.length} paths` : files[0] && baseName(files[0].path);
  return el(
    "div",
    { className: "ask", role: "group", ariaLabel: ask.title },
    el("header", "", el("h2", "", exact(ask.title)), about && el("span", "detail", exact(about))),
    matter(ask, item.html, dir),
    ...fields.map((field) => field.element),
    fields.length === 0 && note,
    el("div", "buttons", ...buttons),
  );
}

/** What stays in the transcript. @param {string} dir @param {Item} item @param {Ask} ask @param {string} answer */
export function settledAsk(dir, item, ask, answer) {
  const questions = (ask.questions ?? []).map((question) => el("p", "", question.text));
  const summary = [el("span", "subject", ask.questions?.[0].text ?? ask.title), el("b", "", answer)];
  return fold("answered", summary, () => [matter(ask, item.html, dir), ...questions, el("p", "", answer)]);
}
