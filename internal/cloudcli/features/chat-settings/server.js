// Everything that can change a chat's settings. A message is not among them.

import { conversationEvents } from "../turns/conversations.js";
import { announce, asOptions, change } from "./change.js";
import { chatsOf, forgetDeletedChats, inOneWrite, readChat, writeChat } from "./store.js";
import { restricts, toolChanges, withChanges } from "./tools.js";

/**
 * @import {Next} from "../shared/hooks.js"
 * @import {Settings} from "./store.js"
 * @import {ToolChange, Tools} from "./tools.js"
 */

/** Every tab's socket. @type {Set<Upstream.Socket>} */
let tabs = new Set();

/** @param {typeof tabs} sockets */
export function connectTabs(sockets) {
  tabs = sockets;
}

/** @param {Upstream.App} app */
export function start(app) {
  app.patch("/api/user/preferences", (_request, response, next) => {
    response.once("finish", () => {
      if (response.statusCode === 200)
        for (const tab of tabs) tab.send(JSON.stringify({ kind: "status", kitSaved: true }));
    });
    next();
  });
  conversationEvents.on("subscribed", (socket, sessionIds) => {
    for (const sessionId of sessionIds) announce(sessionId, { tabs: [socket] });
  });
  conversationEvents.on("mode", (sessionId, mode) => {
    const wasPlanning = readChat(sessionId)?.settings.permissionMode === "plan";
    change(sessionId, "permissionMode", mode, { cause: wasPlanning ? "the plan was approved" : "by Claude" });
  });
}

/**
 * Gives a message the chat's settings. The first one brings those that the chat lacks.
 * @param {Settings} options @param {string} sessionId @param {{writer: {watcher?: unknown}}} run
 */
export function sent(options, sessionId, run) {
  const { permissionMode = "default", toolsSettings = {}, model, effort } = options;
  const chat = readChat(sessionId);
  if (!chat) return options;
  const isFirst = !chat.settings.toolsSettings;
  chat.settings = { permissionMode, toolsSettings, model, effort, ...asOptions(chat.settings) };
  writeChat(sessionId, chat);
  if (isFirst) {
    forgetDeletedChats();
    announce(sessionId);
  } else if (process.env.CLOUDCLI_KIT_STOCK_PAGE && !run.writer.watcher) {
    // That page has no other way to choose these two, and shows the ones that it sends.
    change(sessionId, "permissionMode", permissionMode);
    change(sessionId, "toolsSettings", toolsSettings);
    Object.assign(chat.settings, { permissionMode, toolsSettings });
  }
  return { ...options, ...asOptions(chat.settings) };
}

/**
 * A tab's choice of a mode or of tool lists. It comes by the socket, so that the tab's next message cannot overtake it.
 * @param {{id?: string, sessionId: string, mode?: string, tools?: Tools}} request
 */
export function asked({ id, sessionId, mode, tools }) {
  if (typeof mode === "string") change(sessionId, "permissionMode", mode);
  if (tools) change(sessionId, "toolsSettings", tools);
  announce(sessionId, { tabs: [...tabs], answers: id });
}

/** @param {Upstream.App} app @param {Upstream.Handler} authenticate */
export function route(app, authenticate) {
  app.post("/api/kit/tool-edits", authenticate, (request, response) => {
    editTools(/** @type {Parameters<typeof editTools>[0]} */ (request.body));
    response.sendStatus(204);
  });
}

/**
 * An edit of the lists in Settings. The chat that is open takes all of it.
 * The others take what restricts: a permission that was taken back must not live on.
 * @param {{sessionId?: string, provider: string, before: Tools, after: Tools}} edit
 */
function editTools({ sessionId: openChat, provider, before, after }) {
  const changes = toolChanges(before, after);
  inOneWrite(() => {
    for (const sessionId of chatsOf(provider)) {
      changeTools(sessionId, sessionId === openChat ? changes : changes.filter(restricts), "in Settings");
    }
  });
}

/** @param {string} sessionId @param {ToolChange[]} changes @param {string} [cause] */
function changeTools(sessionId, changes, cause) {
  const tools = changes.length > 0 && readChat(sessionId)?.settings.toolsSettings;
  if (tools) change(sessionId, "toolsSettings", withChanges(tools, changes), { cause });
}

/**
 * A choice from the composer's menu.
 * @param {string} value @param {"model" | "effort"} setting @param {string} sessionId
 */
export function picked(value, setting, sessionId) {
  change(sessionId, setting, value);
  return value;
}

/**
 * Wraps the answer to a permission prompt, which may be "Allow & remember".
 * @param {Next} next @param {string} requestId @param {{allow: boolean, rememberEntry?: unknown}} decision
 */
export function answered(next, requestId, { rememberEntry: entry, ...decision }) {
  const sessionId = next.scope.pendingToolApprovals.get(requestId)?._sessionId;
  if (sessionId && decision.allow && typeof entry === "string") {
    changeTools(sessionId, [
      { list: "allowedTools", entry, added: true },
      { list: "disallowedTools", entry, added: false },
    ]);
  }
  // Upstream is not given the rule, as it would pass any command that begins like it.
  next(requestId, decision);
}
