import { postSignedIn } from "../shared/signed-in.js";
import { refresh, update, useHolders } from "./holders.js";

/** @import {Holder} from "./holders.js" */

/** @param {string | undefined} openChat */
export function show(openChat) {
  update({ openChat });
}

/** @param {null} _none @param {Upstream.React} React */
export function notice(_none, React) {
  return React.createElement(Notice, { React });
}

/** @param {unknown} menu @param {string} sessionId @param {Upstream.React} React */
export function mark(menu, sessionId, React) {
  return React.createElement(React.Fragment, null, React.createElement(Mark, { sessionId, React }), menu);
}

/** @param {Holder} holder */
const labelOf = ({ place, working }) => `${working ? "Working" : "Open"} in ${place}`;

/** @param {Holder} holder @param {Upstream.React} React */
function dot(holder, React) {
  const className = `kit-holder-dot${holder.working ? " kit-holder-working" : ""}`;
  return React.createElement("span", { className, role: "img", title: labelOf(holder) });
}

/** @param {{sessionId: string, React: Upstream.React}} props */
function Mark({ sessionId, React }) {
  const holder = useHolders(React).holders[sessionId];
  return holder ? dot(holder, React) : null;
}

/** @param {{React: Upstream.React}} props */
function Notice({ React }) {
  const { holders, openChat = "" } = useHolders(React);
  const holder = holders[openChat];
  return holder ? React.createElement(TakeOver, { key: openChat, sessionId: openChat, holder, React }) : null;
}

/** @param {{sessionId: string, holder: Holder, React: Upstream.React}} props */
function TakeOver({ sessionId, holder, React }) {
  const h = React.createElement;
  const [step, setStep] = React.useState(/** @type {"offer" | "confirm" | "ending"} */ ("offer"));
  const [failure, setFailure] = React.useState("");

  /** The server knows best whether a turn is running. @param {boolean} interrupt */
  async function takeOver(interrupt) {
    setStep("ending");
    const { isDone, error = "" } = await postSignedIn("/api/kit/take-over", { sessionId, interrupt })
      .then((response) => response.json())
      .catch(() => ({ error: "there is no connection to CloudCLI" }));
    await refresh();
    setFailure(error && `Could not take over: ${error}`);
    setStep(isDone || error ? "offer" : "confirm");
  }
  /** @param {string} label @param {() => unknown} onClick */
  const button = (label, onClick) =>
    h("button", { key: label, type: "button", disabled: step === "ending", onClick }, label);

  const isAsking = step === "confirm" && holder.working;
  const text = isAsking
    ? `Claude is in the middle of a turn in ${holder.place}. Stop it and take over?`
    : labelOf(holder);
  return h(
    "div",
    { className: "kit-holder", role: "status" },
    dot(holder, React),
    h("span", { className: "kit-holder-text" }, failure || text),
    isAsking
      ? [button("Stop it", () => takeOver(true)), button("Let it finish", () => setStep("offer"))]
      : button("Take over", () => takeOver(false)),
  );
}
