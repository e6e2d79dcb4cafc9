// Package branches hides from history the turns that were edited away, and no others.
package branches

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream takes two prompts with one parent for an edit, and hides the first.
var Feature = bundle.Feature{
	ID: "branches", Group: "history",
	Seams: []bundle.Seam{{
		File:     shared.ClaudeSessions,
		Versions: ">=1.37.3", // earlier ones have no editing, and hide nothing
		Wraps: []bundle.Wrap{
			{Function: "isUserPromptRow", Hook: "isPrompt"},
			{Function: "dropSupersededPromptBranches", Hook: "dropEdited"},
		},
	}},
}
