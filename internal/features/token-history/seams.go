// Package tokenhistory gives the token chip its reading from a transcript, by the same rule as live.
package tokenhistory

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/shared"
)

// Feature serves both a session that is opened and the refetch after each turn.
var Feature = bundle.Feature{
	ID: "token-history", Group: "history",
	Needs: []string{"token-chip"},
	Seams: []bundle.Seam{{
		File: shared.Modules + "providers/services/provider-token-usage.service.js",
		Wraps: []bundle.Wrap{
			{Function: "summarizeClaudeTokenUsage", Hook: "summarize"},
			{Function: "claudeEntriesHaveUsage", Hook: "isEnough"},
		},
	}},
}
