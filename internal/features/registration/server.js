// Whoever registers first owns the server, and upstream lets any web page send that request.

import net from "node:net";
import os from "node:os";

/** @param {any} app */
export function start(app) {
  // Mounted like upstream's router, so that every spelling of the path that reaches it passes here.
  app.use("/api/auth", (/** @type {any} */ request, /** @type {any} */ response, /** @type {() => void} */ next) => {
    if (!/register/i.test(request.path) || isOwnPage(request.headers)) return next();
    const message = `Create the account from CloudCLI's own page, at http://localhost:${request.socket.localPort}`;
    response.status(403).json({ success: false, error: { code: "CROSS_ORIGIN_REGISTRATION", message } });
  });
}

/** @param {import("node:http").IncomingHttpHeaders} headers */
function isOwnPage({ origin, host, "sec-fetch-site": site }) {
  if (site && site !== "same-origin") return false;
  if (origin === undefined) return true; // not a browser
  if (!URL.canParse(origin)) return false;
  const page = new URL(origin);
  return page.host === host?.toLowerCase() && isOwnName(page.hostname);
}

/**
 * A page can point its own domain at loopback and so pass as the same origin. It cannot do that with these names.
 * @param {string} name
 */
function isOwnName(name) {
  const machine = os.hostname().toLowerCase();
  return (
    net.isIP(name.replace(/^\[|\]$/g, "")) !== 0 ||
    ["localhost", machine, `${machine}.local`, process.env.HOST?.toLowerCase()].includes(name) ||
    /\.(localhost|ts\.net)$/.test(name)
  );
}
