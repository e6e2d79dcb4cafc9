// Whoever registers first owns the server, and upstream lets any web page send that request.
// The launcher also preloads this file by itself, so it needs nothing of upstream's or the kit's.

import http from "node:http";
import net from "node:net";
import os from "node:os";

// Express ignores case, and some repeated slashes.
const registerPath = /^\/api\/+auth\/[^?]*register/i;

export function start() {
  /** @type {any} */
  const servers = http.Server.prototype;
  const emit = servers.emit;
  servers.emit = function (/** @type {string} */ event, /** @type {any[]} */ ...args) {
    const [request, response] = args;
    if (event !== "request" || !registerPath.test(request.url) || isOwnPage(request.headers)) {
      return emit.call(this, event, ...args);
    }
    const message = `Create the account from CloudCLI's own page, at http://localhost:${request.socket.localPort}`;
    response.writeHead(403, { "Content-Type": "application/json" });
    response.end(JSON.stringify({ success: false, error: { code: "CROSS_ORIGIN_REGISTRATION", message } }));
    return true;
  };
}

/** @param {http.IncomingHttpHeaders} headers */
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
