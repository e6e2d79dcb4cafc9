import { showDown } from "./banner.js";
import { link } from "./link.js";

/** Longer than upstream waits between two attempts. */
const GIVEN_UP_MS = 5000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let givenUp;

/** @param {WebSocket} socket a new one, before upstream listens to it */
export function watch(socket) {
  clearTimeout(givenUp);
  link.watch(socket);
  return socket;
}

/** @param {number} upstreams the wait before a new socket */
export function retryDelay(upstreams) {
  return link.wasAbandoned ? 0 : upstreams;
}

link.addEventListener("up", () => showDown(false));
link.addEventListener("down", () => {
  showDown(true);
  // Upstream makes no further attempt once the user is signed out.
  givenUp = setTimeout(() => showDown(false), GIVEN_UP_MS);
});

for (const type of ["online", "offline", "pageshow", "focus"]) addEventListener(type, () => link.checkAtOnce());
for (const type of ["visibilitychange", "resume"]) {
  document.addEventListener(type, () => document.hidden || link.checkAtOnce());
}
