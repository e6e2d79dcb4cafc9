// The sheets that change a session.

/** @import { Choice, Setup, View } from "./types" */
import { askAgent, call } from "./api.js";
import { button, closeSheet, el, later, option, sheet, toast } from "./dom.js";
import { within } from "./format.js";
import { continueInTerminal } from "./holder.js";

/** @param {View} view @param {Partial<View>} fields */
export const change = (view, fields) => call("PATCH", `sessions/${view.id}`, fields);

/** @param {{agent: string}} session @param {Setup} setup */
export const modesOf = (session, setup) => setup.agents.find((agent) => agent.name === session.agent)?.modes ?? [];

/** @param {View} view @param {"mode" | "model"} field @param {Choice[]} choices */
function pickOne(view, field, choices) {
  return choices.map(({ id, label, detail }) =>
    option(label, detail, () => change(view, { [field]: id }).then(closeSheet), id === view[field]),
  );
}

/** @param {View} view @param {Setup} setup */
export function openModes(view, setup) {
  sheet(`What ${view.agent} may do`, ...pickOne(view, "mode", modesOf(view, setup)));
}

/** @param {View} view */
export function openModels(view) {
  const options = askAgent(`sessions/${view.id}/catalog`).then(({ models }) =>
    models.length > 0 ? pickOne(view, "model", models) : [el("p", "hint", `${view.agent} offers no choice of model.`)],
  );
  sheet("Model", later(`Asking ${view.agent}…`, options));
}

/** @param {View} view @param {Setup} setup */
export function openMenu(view, setup) {
  const name = el("input", {
    value: view.named ? view.title : "", // a name goes into notifications, so the start of a prompt must not become one
    placeholder: "Name",
    ariaLabel: "Name",
    maxLength: 80,
    required: true,
  });
  const rename = el("form", "rename", name, el("button", "secondary", "Rename"));
  rename.onsubmit = (event) => {
    event.preventDefault();
    change(view, { title: name.value }).then(closeSheet, toast);
  };
  const notify = option(
    view.notify && setup.notifies ? "Notifications are on" : "Notifications are off",
    setup.notifies
      ? `To ${setup.notifies}, when it finishes, fails or needs you. Tap to turn ${view.notify ? "off" : "on"}.`
      : "Set HUB_NOTIFY to slack or telegram, or set DISCORD_WEBHOOK_URL, and restart the hub.",
    () => change(view, { notify: !view.notify }).then(closeSheet),
  );
  notify.disabled = !setup.notifies;
  const archive = view.archived
    ? option("Unarchive", undefined, () => change(view, { archived: false }).then(closeSheet))
    : option("Archive", "Hides it from the list.", () => change(view, { archived: true }).then(leave));
  const remove = option("Delete", undefined, () => confirmDelete(view));
  remove.classList.add("error");
  const { resume } = view;
  const handOver = resume && option("Continue in a terminal", "Copies the command.", () => continueInTerminal(resume));
  sheet("Session", rename, el("p", "detail", within(view.dir, setup.home, "~/")), handOver, notify, archive, remove);
}

const leave = () => location.assign("#/");

/** @param {View} view */
function confirmDelete(view) {
  const remove = async () => {
    await call("DELETE", `sessions/${view.id}`);
    localStorage.removeItem(`hub.draft.${view.id}`);
    leave();
  };
  sheet(
    "Delete this session?",
    el(
      "p",
      "",
      `Its transcript and attachments leave the hub for good. The repository and ${view.agent}'s own copy stay.`,
    ),
    el("div", "buttons", button("secondary", closeSheet, "Keep it"), button("danger", remove, "Delete for good")),
  );
}
