// Holds the browser halves. A reload brings them at once, while their partners
// wait for a restart, so each acts only while the running server announces its partner.

import { announcementPath, guard } from "./hooks.js";

/** @type {Record<string, string>} */
let announced = {};

async function listen() {
  try {
    const response = await fetch(announcementPath, { signal: AbortSignal.timeout(10_000) });
    // An unpatched server answers every unknown path with the page.
    const isList = response.ok && response.headers.get("Content-Type")?.includes("json");
    announced = isList ? await response.json() : {};
  } catch {
    // The server is down; its next socket asks again.
  }
}

/**
 * @param {string} id
 * @param {Record<string, string>} partners the revisions of the server halves that it needs
 * @param {Record<string, unknown>} module
 */
export function attach(id, partners, module) {
  return guard(id, module, () =>
    Object.entries(partners).every(([partner, revision]) => announced[partner] === revision),
  );
}

// A socket that opens may have reached a restarted server.
globalThis.WebSocket = new Proxy(WebSocket, {
  construct(target, args, newTarget) {
    const socket = Reflect.construct(target, args, newTarget);
    socket.addEventListener("open", listen);
    return socket;
  },
});

await listen();
