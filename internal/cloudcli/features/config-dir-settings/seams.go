// Package configdirsettings takes Claude Code's sign-in, commands, skills and MCP servers from CLAUDE_CONFIG_DIR.
package configdirsettings

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

const (
	provider  = shared.Modules + "providers/list/claude/claude-"
	stateFile = `path.join(«_».homedir(), '.claude.json')`
)

// Feature leaves ~/.claude/external-projects, where CloudCLI keeps clones of its own.
var Feature = bundle.Feature{
	ID: "config-dir-settings", Group: "server",
	Retired: []bundle.Marker{{File: provider + "auth.provider.js", Text: "CLAUDE_CONFIG_DIR"}},
	Seams: []bundle.Seam{
		shared.ClaudePaths(provider+"auth.provider.js",
			anchor.Edit{Match: `path.join(«_».homedir(), '.claude', 'settings.json')`},
			anchor.Edit{Match: `path.join(«_».homedir(), '.claude', '.credentials.json')`}),
		shared.ClaudePaths(provider+"skills.provider.js", anchor.Edit{Match: `path.join(«_».homedir(), '.claude')`}),
		shared.ClaudePaths(provider+"mcp.provider.js",
			anchor.Edit{In: `async readScopedServers(«…») {⟦«…»⟧}`, Match: stateFile},
			anchor.Edit{In: `async writeScopedServers(«…») {⟦«…»⟧}`, Match: stateFile}),
		shared.ClaudePaths(shared.ClaudeRuntime, anchor.Edit{Match: stateFile}),
		shared.ClaudePaths(shared.Modules+"commands/commands.routes.js",
			anchor.Edit{Match: `path.join(homeDir, ".claude", "commands")`},
			anchor.Edit{Match: `path.join(«_».homedir(), ".claude", "commands")`}),
		shared.ClaudePaths(shared.Modules+"taskmaster/taskmaster.service.js",
			anchor.Edit{Match: `path.join(«_», '.claude.json')`},
			anchor.Edit{Match: `path.join(«_», '.claude', 'settings.json')`}),
	},
}
