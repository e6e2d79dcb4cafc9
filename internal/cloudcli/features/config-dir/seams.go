// Package configdir lists and reads the sessions in CLAUDE_CONFIG_DIR.
package configdir

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream looks in ~/.claude, while the claude that it starts obeys the variable.
var Feature = bundle.Feature{
	ID: "config-dir", Group: "server",
	Retired: []bundle.Marker{{File: shared.ClaudeIndexer, Text: "CLAUDE_CONFIG_DIR"}},
	Seams: []bundle.Seam{
		shared.ClaudePaths(shared.ClaudeIndexer, anchor.Edit{Match: `path.join(«_».homedir(), '.claude')`}),
		shared.ClaudePaths(shared.Modules+"providers/services/sessions-watcher.service.js",
			anchor.Edit{Match: `path.join(«_».homedir(), '.claude', 'projects')`}),
		shared.ClaudePaths(shared.Modules+"providers/services/provider-token-usage.service.js",
			anchor.Edit{Match: `path.join(«_».getHomeDirectory(), '.claude', «…»)`}),
		{File: shared.ClaudeIndexer, Wraps: []bundle.Wrap{{Function: "ClaudeSessionSynchronizer.synchronize", Hook: "scan"}}},
		shared.Database,
	},
}
