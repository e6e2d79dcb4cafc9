// Package terminalrows draws what a terminal adds to a transcript as what it is, and not as Claude Code's markup.
package terminalrows

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature covers shell commands, slash commands, long pastes and background reports.
var Feature = bundle.Feature{
	ID: "terminal-rows", Group: "history",
	Seams: []bundle.Seam{
		{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "normalize"}}},
		{
			File:     shared.ClaudeSessions,
			Versions: ">=1.37.3", // earlier ones do not put an agent's report into its card
			Wraps:    []bundle.Wrap{{Function: "readTaggedValue", Hook: "reportField"}},
		},
	},
}
