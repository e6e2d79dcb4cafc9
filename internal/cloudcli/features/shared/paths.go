// Package shared names the places in CloudCLI that several features touch.
package shared

// Folders and files of CloudCLI's server.
const (
	Modules = "dist-server/server/modules/"

	ClaudeRuntime  = Modules + "providers/list/claude/claude-runtime.provider.js"
	ClaudeSessions = Modules + "providers/list/claude/claude-sessions.provider.js"
	ClaudeIndexer  = Modules + "providers/list/claude/claude-session-synchronizer.provider.js"
	SessionService = Modules + "providers/services/sessions.service.js"
	SessionsDB     = Modules + "database/repositories/sessions.db.js"
	RunRegistry    = Modules + "websocket/services/chat-run-registry.service.js"
	ChatSocket     = Modules + "websocket/services/chat-websocket.service.js"
)
