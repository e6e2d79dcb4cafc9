import { claudeDir } from "../shared/claude-dir.js";
import { askHelper } from "../shared/helper.js";

/** @type {Upstream.SessionsDb} */
let sessions;

/** @param {Upstream.Scope} parts */
export function connect({ sessionsDb }) {
  sessions = sessionsDb;
}

/** @param {Upstream.App} app @param {Upstream.Handler} authenticate */
export function route(app, authenticate) {
  app.get("/api/kit/terminal-command/:sessionId", authenticate, async (request, response) => {
    const session = sessions.getSessionById(request.params.sessionId)?.provider_session_id ?? "";
    await askHelper("terminalCommand", { claudeHome: claudeDir(), session }).then(
      (command) => response.json({ command }),
      (error) => response.status(404).json({ error: error.message }),
    );
  });
}
