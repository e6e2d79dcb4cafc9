// Package compaction draws a compaction as one row, while it runs and in history.
package compaction

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature retires on a release whose normalizer knows the CLI's boundary record.
var Feature = bundle.Feature{
	ID: "compaction", Group: "history",
	Needs:   []string{"rows"},
	Retired: []bundle.Marker{{File: shared.ClaudeSessions, Text: "compact_boundary"}},
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}},
		{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{
			{Function: "getSessionMessages", Hook: "foldHistory"},
			{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "normalize"},
		}},
		{
			File:  shared.RunRegistry,
			Wraps: []bundle.Wrap{{Function: "decorateAndRecordEvent", Hook: "beforeComplete"}},
		},
		shared.OnFrame("supersede"),
	},
}
