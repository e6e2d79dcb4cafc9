import { noteWhileDown } from "../connection/banner.js";
import { link } from "../connection/link.js";

/** By session, when Stop was pressed. The tab keeps that, across reloads too, until the server has it. */
const KEY = "kit-stops";

/** @returns {Record<string, number>} */
const stops = () => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

/** @param {string} sessionId @param {number | undefined} pressedAt */
const setStop = (sessionId, pressedAt) =>
  sessionStorage.setItem(KEY, JSON.stringify({ ...stops(), [sessionId]: pressedAt }));

/** Sees each frame just before upstream sends or drops it. @param {Upstream.Request} frame */
export function onSend({ type, sessionId }) {
  if (type !== "chat.abort" || !link.isInUse) return;
  setStop(sessionId, Date.now());
  queueMicrotask(() => awaitArrival(sessionId));
}

/** @param {string} sessionId */
function awaitArrival(sessionId) {
  const withdraw = noteWhileDown("Stop will be sent as soon as it is back.");
  link.confirm(() => {
    withdraw();
    setStop(sessionId, undefined);
  });
}

link.addEventListener("up", () =>
  // After the banner has gone.
  queueMicrotask(() => {
    for (const [sessionId, pressedAt] of Object.entries(stops())) {
      link.send({ type: "chat.abort", sessionId, waitedMs: Date.now() - pressedAt });
      awaitArrival(sessionId);
    }
  }),
);

/**
 * An answer is not kept for later: by then the user may have learnt more.
 * @param {(update: unknown) => void} setPrompts upstream's, about to take the answered ones away
 */
export function onceAnswered(setPrompts) {
  if (!link.isInUse) return setPrompts;
  return (/** @type {unknown} */ update) => {
    const withdraw = noteWhileDown("Your answer did not arrive. Give it again when the connection is back.");
    link.confirm(() => {
      withdraw();
      setPrompts(update);
    });
  };
}
