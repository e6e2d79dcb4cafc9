// Package tokenhistory gives the token chip its reading from a transcript, by the same rule as live.
package tokenhistory

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature serves both a session that is opened and the refetch after each turn.
var Feature = bundle.Feature{
	ID: "token-history", Group: "history",
	Needs: []string{"token-chip"},
	Seams: []bundle.Seam{{
		File: usageService, Versions: ">=1.37.3",
		Wraps: []bundle.Wrap{
			{Function: "summarizeClaudeTokenUsage", Hook: "summarize"},
			{Function: "claudeEntriesHaveUsage", Hook: "isEnough"},
		},
	}, {
		File: usageService, Versions: "<1.37.3",
		Wraps: []bundle.Wrap{{Function: "readClaudeTokenUsage", Hook: "summarizeText"}},
	}, {
		// There a history with no reading wipes the live one after each turn.
		File: shared.ClaudeSessions, Versions: "<1.37.3",
		Edits: []anchor.Edit{
			{Match: `const «rows» = Array.isArray(result) ? result :`},
			{Match: `limit: normalizedLimit,⟦⟧`, After: ` tokenUsage: «kit».summarize(undefined, «rows»),`},
		},
	}},
}

const usageService = shared.Modules + "providers/services/provider-token-usage.service.js"
