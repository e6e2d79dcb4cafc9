// Package turns makes Stop always stop and a background wait visible. One state
// machine, machine.js, follows each chat's process; start reading there.
package turns

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is Stop, waiting and the reporting of failed turns. It is all on the server.
var Feature = bundle.Feature{
	ID: "turns", Group: "chat",
	Seams: []bundle.Seam{runtime, socket, shared.OnRequest("admit"), registry, shared.Database, writer, sessions},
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

var socket = bundle.Seam{File: shared.ChatSocket, Wraps: []bundle.Wrap{
	{Function: "handleChatAbort", Hook: "stop"},
	{Function: "handleChatSubscribe", Hook: "subscribe"},
}}

var registry = bundle.Seam{File: shared.RunRegistry, Edits: []anchor.Edit{
	{Match: `export const chatRunRegistry = {«…»};`, After: ` «kit».connect({ chatRunRegistry });`},
}}

var writer = bundle.Seam{
	File:  shared.Modules + "websocket/services/chat-session-writer.service.js",
	Wraps: []bundle.Wrap{{Function: "ChatSessionWriter.forward", Hook: "forward"}},
	Edits: []anchor.Edit{{Match: `sendComplete(«_») {`}},
}

var sessions = bundle.Seam{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{
	{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "markAPIError"},
}}
