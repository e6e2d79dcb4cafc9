// Whoever registers first gets the owner's shell, and every account on the machine can reach the port.
// So registering takes a token that only the owner can read. The launcher writes it.
// The launcher also preloads this file by itself, so it needs nothing of upstream's or the kit's.

import { createHash, timingSafeEqual } from "node:crypto";
import { readFileSync, realpathSync, rmSync } from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";

// Express ignores case and some repeated slashes, and also takes a whole URL, with backslashes too.
const REGISTER = /api[\\/]+auth[\\/]+register/i;
const APP_PAGE = /^\/(index\.html|session\/[^/.?]*)?(\?|$)/;
const WHERE =
  "To create the account, open the link that cloudcli-start printed. cloudcli-kit doctor prints it again. " +
  "It ends in #setup-token= and the text of ~/.cloudcli/setup-token.";

export function start() {
  /** @type {{emit(event: string, ...args: [http.IncomingMessage, http.ServerResponse]): boolean}} */
  const servers = http.Server.prototype;
  const emit = servers.emit;
  servers.emit = function (event, ...args) {
    return (event === "request" && answer(...args)) || emit.call(this, event, ...args);
  };
}

/**
 * Says whether it has answered the request.
 * @param {http.IncomingMessage} request @param {http.ServerResponse} response
 */
function answer({ method, url = "", headers }, response) {
  if (method === "GET") return APP_PAGE.test(url) && readToken() !== "" && serveSetupPage(response);
  if (!REGISTER.test(url)) return false;
  if (isToken(String(headers["x-setup-token"] ?? ""))) {
    response.once("finish", () => response.statusCode === 200 && method === "POST" && spendToken());
    return false;
  }
  response.writeHead(403, { "Content-Type": "application/json" });
  response.end(JSON.stringify({ success: false, error: WHERE }));
  return true;
}

function tokenFile() {
  return path.join(os.homedir(), ".cloudcli", "setup-token");
}

function readToken() {
  try {
    return readFileSync(tokenFile(), "utf8").trim();
  } catch {
    return "";
  }
}

function spendToken() {
  try {
    rmSync(tokenFile());
  } catch {
    // Upstream takes no second account, so a token that stays opens nothing.
  }
}

/** @param {string} given */
function isToken(given) {
  const token = readToken();
  const digest = (/** @type {string} */ text) => createHash("sha256").update(text).digest();
  return token !== "" && timingSafeEqual(digest(given), digest(token));
}

/**
 * Serves the app's page with `sendToken` in it. That is no patch, so it works on a package that cannot be written.
 * @param {http.ServerResponse} response
 */
function serveSetupPage(response) {
  let page;
  try {
    page = readFileSync(realpathSync(process.argv[1]).replace(/dist-server\/server\/.*/, "dist/index.html"), "utf8");
  } catch {
    return false;
  }
  if (!page.includes("</head>")) return false;
  response.writeHead(200, { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store" });
  response.end(page.replace("</head>", () => `<script>(${sendToken})(${JSON.stringify(WHERE)})</script></head>`));
  return true;
}

/**
 * Runs in the page. The token is in the link's fragment, which no log or other site sees.
 * @param {string} where
 */
function sendToken(where) {
  const KEY = "kit-setup-token";
  const notice = Object.assign(document.createElement("div"), { role: "alert", textContent: where });
  notice.style.cssText =
    "position:fixed;inset:0 0 auto;z-index:9999;padding:12px 16px;background:#fef3c7;color:#451a03;font:14px/1.4 system-ui;text-align:center";

  function takeToken() {
    const token = new URLSearchParams(location.hash.slice(1)).get("setup-token");
    if (!token) return;
    sessionStorage.setItem(KEY, token);
    history.replaceState(history.state, "", location.pathname + location.search);
    notice.remove();
  }
  takeToken();
  // Pasting the link into a tab that shows the page does not load it again.
  addEventListener("hashchange", takeToken);

  const upstream = fetch;
  globalThis.fetch = (url, init) => {
    if (url !== "/api/auth/register") return upstream(url, init);
    const headers = new Headers(init?.headers);
    headers.set("X-Setup-Token", sessionStorage.getItem(KEY) ?? "");
    return upstream(url, { ...init, headers });
  };

  addEventListener("DOMContentLoaded", async () => {
    const { needsSetup } = await (await upstream("/api/auth/status")).json();
    if (needsSetup && !sessionStorage.getItem(KEY)) document.body.append(notice);
  });
}
