// Package usagerecord adds a chat's calls to the usage ledger when a run ends, and before its transcript is deleted.
package usagerecord

import (
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
	stopondelete "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/stop-on-delete"
)

// Feature hooks the same deletions as stop-on-delete, and does not need it.
var Feature = bundle.Feature{
	ID: "usage-record", Group: "cost",
	Seams: slices.Concat(stopondelete.Feature.Seams, []bundle.Seam{
		{File: shared.RunRegistry, Wraps: []bundle.Wrap{{Function: "decorateAndRecordEvent", Hook: "afterEvent"}}},
	}),
}
