// Package clearcommand makes "/clear" empty the session's context.
package clearcommand

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because the CLI moves to a new session, while upstream goes on resuming the old one.
var Feature = bundle.Feature{
	ID: "clear-command", Group: "commands",
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}},
		shared.Database,
		{File: shared.SessionsDB, Edits: []anchor.Edit{{Match: `createAppSession(sessionId, provider, projectPath, customName) {`}}},
		{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "normalize"}}},
		{File: bundle.Entry, Edits: []anchor.Edit{
			{Match: `!=="conversations"||«_».length>=2||⟦«_»⟧()`, Before: `«kit».onListing(`, After: `)`},
		}},
		shared.OnFrame("onFrame"),
	},
}
