// Package cutoff marks a turn that was stopped, or whose process died, so that it does not pass for finished.
package cutoff

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature needs branches, which knows whether a session's process has gone.
var Feature = bundle.Feature{
	ID: "cut-off", Group: "history",
	Needs: []string{"branches"},
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}},
		{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{
			{Function: "getSessionMessages", Hook: "markHistory"},
			{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "normalize"},
		}},
		{File: shared.RunRegistry, Wraps: []bundle.Wrap{{Function: "decorateAndRecordEvent", Hook: "beforeComplete"}}},
	},
}
