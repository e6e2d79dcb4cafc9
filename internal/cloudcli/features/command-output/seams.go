// Package commandoutput shows what a slash command printed, the same live and after a reload.
package commandoutput

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because the CLI stores that output in system rows, which upstream skips.
var Feature = bundle.Feature{
	ID: "command-output", Group: "commands",
	Seams: []bundle.Seam{{
		File:  shared.ClaudeSessions,
		Wraps: []bundle.Wrap{{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "normalize"}},
	}},
}
