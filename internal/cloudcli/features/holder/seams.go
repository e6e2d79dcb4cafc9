// Package holder starts no process in a session that another has open.
package holder

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream knows only its own runs, and a second process forks the transcript.
var Feature = bundle.Feature{
	ID: "holder", Group: "chat",
	Needs: []string{"turns"},
	Seams: []bundle.Seam{{File: shared.ClaudeRuntime, Wraps: []bundle.Wrap{{Function: "queryClaudeSDK", Hook: "run"}}}},
}
