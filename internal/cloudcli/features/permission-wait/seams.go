// Package permissionwait keeps a permission prompt open until it is answered.
package permissionwait

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature lifts the 55 s limit, unless the user has set one.
var Feature = bundle.Feature{
	ID:    "permission-wait",
	Group: "chat",
	Seams: []bundle.Seam{{
		File:  shared.ClaudeRuntime,
		Wraps: []bundle.Wrap{{Function: "waitForToolApproval", Hook: "waitForAnswer"}},
	}},
}
