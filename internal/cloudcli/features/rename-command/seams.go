// Package renamecommand gives a session one name, whether it was renamed in the sidebar or with "/rename X", here or in a terminal.
package renamecommand

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream keeps a name of its own, and never looks at the CLI's again.
var Feature = bundle.Feature{
	ID: "rename-command", Group: "commands",
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}},
		shared.Database,
		{File: shared.ClaudeIndexer, Wraps: []bundle.Wrap{
			{Function: "ClaudeSessionSynchronizer.processSessionFile", Hook: "index"},
			{Function: "ClaudeSessionSynchronizer.synchronize", Hook: "scan"},
		}},
		{File: shared.SessionService, Edits: []anchor.Edit{{
			In:    `renameSessionById(«…») {⟦«…»⟧}`,
			Match: `sessionsDb.updateSessionCustomName(«id», «name»);`,
			After: ` «kit».renamed(sessionsDb.getSessionById(«id»), «name»);`,
		}}},
		{File: bundle.Entry, Edits: []anchor.Edit{{
			Match:  `=⟦«open»?.id!==«_»||«open».__provider!==«listed».__provider⟧;`,
			Before: `«kit».needsRefresh(`,
			After:  `,«open»,«listed»)`,
		}}},
	},
}
