// Package turns makes Stop always stop and a background wait visible. One state
// machine, machine.js, follows each chat's process; start reading there.
package turns

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is Stop, waiting and the reporting of failed turns.
var Feature = bundle.Feature{
	ID:    "turns",
	Group: "chat",
	Needs: []string{"rows"},
	Seams: []bundle.Seam{runtime, socket, registry, database, writer, sessions, removal, projectRemoval, shared.OnFrame("onFrame"), composer, shared.OnSend("onSend"), unsent},
}

var runtime = bundle.Seam{
	File: shared.ClaudeRuntime,
	Wraps: []bundle.Wrap{
		{Function: "queryClaudeSDK", Hook: "run", Uses: []string{
			"buildPromptMessages", "mapCliOptionsToSDK", "createNormalizedMessage",
			"notifyRunStopped", "notifyRunFailed", "notifyBackgroundWorkCompleted",
		}},
		{Function: "abortClaudeSDKSession", Hook: "abort"},
	},
	Edits: []anchor.Edit{
		{Match: `function queryClaudeSDK(«_», «_» = {}, «writer», «_»)`},
		{Match: `try { queryInstance = ⟦query⟧({`, Before: `«kit».queryFor(`, After: `, «writer»)`},
		{Match: `.release; queryInstance = ⟦query⟧({`, Before: `«kit».queryFor(`, After: `, «writer»)`},
		{Match: `let turnCompleteSent = ⟦false⟧;`, Before: `«kit».turnIsSettled(`, After: `, «writer»)`},
		{Match: `if (⟦startsBackgroundWork(«_»)⟧)`, Before: `«kit».needsUpstreamsHold(`, After: `, «writer»)`},
	},
}

var socket = bundle.Seam{
	File: shared.ChatSocket,
	Wraps: []bundle.Wrap{
		{Function: "handleChatAbort", Hook: "stop"},
		{Function: "handleChatSubscribe", Hook: "subscribe"},
	},
	// Every frame passes here, whichever ways of sending a message the release has.
	Edits: []anchor.Edit{
		{Match: `await handleChatSend(«socket», «_», «data», «_»)`},
		{
			Match:  `switch (messageType) {«…»}`,
			Before: `await «kit».around("admit", async («socket», «data») => { `,
			After:  ` })(«socket», «data»);`,
		},
	},
}

var registry = bundle.Seam{File: shared.RunRegistry, Edits: []anchor.Edit{
	{Match: `export const chatRunRegistry = {«…»};`, After: ` «kit».connect({ chatRunRegistry });`},
}}

var database = bundle.Seam{File: shared.SessionsDB, Edits: []anchor.Edit{
	{Match: `import { getConnection } from`},
	{Match: `export const sessionsDb = {«…»};`, After: ` «kit».connect({ sessionsDb, getConnection });`},
}}

var writer = bundle.Seam{
	File:  shared.Modules + "websocket/services/chat-session-writer.service.js",
	Wraps: []bundle.Wrap{{Function: "ChatSessionWriter.forward", Hook: "forward"}},
	Edits: []anchor.Edit{{Match: `sendComplete(«_») {`}},
}

var removal = bundle.Seam{File: shared.Modules + "providers/services/sessions.service.js", Edits: []anchor.Edit{
	{Match: `async deleteOrArchiveSessionById(`},
	{
		Match: `export const sessionsService = {«…»};`,
		After: ` sessionsService.deleteOrArchiveSessionById = «kit».around("remove", sessionsService.deleteOrArchiveSessionById);`,
	},
}}

var projectRemoval = bundle.Seam{
	File:  shared.Modules + "projects/services/project-delete.service.js",
	Wraps: []bundle.Wrap{{Function: "deleteOrArchiveProject", Hook: "removeProject", Uses: []string{"projectsDb"}}},
	Edits: []anchor.Edit{{Match: `sessionsDb.getSessionsByProjectPathIncludingArchived(`}},
}

var sessions = bundle.Seam{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{
	{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "markAPIError"},
}}

// The effect runs after every render, so the hook always holds the composer of the session on show.
var composer = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	{Match: `selectedSession:«selected»,currentSessionId:«current»,provider:«provider»,permissionMode:«_»,cyclePermissionMode:«_»,resolvePermissionModeForProvider:«…»sendMessage:«send»,`},
	{Near: "Queued file upload failed:", Match: `«react».useCallback(async(«event»,«_»)=>{«event».preventDefault()`},
	{
		Match: `⟦⟧return{input:«_»,setInput:«setInput»,«…»setAttachedFiles:«setFiles»,`,
		Before: `«react».useEffect(()=>{«kit».onComposer({sessionId:«selected»?.id||«current»,` +
			`provider:«provider»,setInput:«setInput»,setFiles:«setFiles»,send:«send»})});`,
	},
	{Match: `return⟦{input:«_»,setInput:«…»}⟧`, Before: ` «kit».onComposerState(`, After: `)`},
}}

var unsent = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	{Match: `.send(JSON.stringify(«frame»)):⟦console.warn("WebSocket not connected")⟧`, Before: `(«kit».onUnsent(«frame»),`, After: `)`},
}}
