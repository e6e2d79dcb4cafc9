import { pair } from "./api.js";
import { el, messageOf } from "./dom.js";

/** Redeems the code in a pairing link, and takes it out of the address bar. */
export async function pairFromLink() {
  const code = location.hash.match(/^#\/pair\/(.+)$/)?.[1];
  if (!code) return;
  history.replaceState(null, "", "#/");
  await pair(code);
}

export function pairScreen() {
  const problem = el("p", { className: "hint error", role: "alert" });
  const code = el("input", {
    placeholder: "ABCD-EFGH",
    ariaLabel: "Pairing code",
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: false,
    required: true,
  });
  const form = el(
    "form",
    "pair",
    el("img", { src: "/icon.svg", alt: "" }),
    el("h1", "", "Pair this device"),
    el("p", "hint", "On the hub's machine, run ", el("code", "", "cloudcli-hub pair"), " and type the code here."),
    code,
    el("button", "primary", "Pair"),
    problem,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    pair(code.value).then(
      () => location.reload(),
      (error) => problem.replaceChildren(messageOf(error)),
    );
  };
  addEventListener("hashchange", () => location.reload()); // a link opened in this tab
  return form;
}
