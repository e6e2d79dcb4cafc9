// Package reconnect gives a tab that lost its connection every frame, once.
package reconnect

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature numbers a chat's frames across runs.
var Feature = bundle.Feature{
	ID:    "reconnect",
	Group: "chat",
	Seams: []bundle.Seam{
		{File: shared.RunRegistry, Edits: []anchor.Edit{{
			In:     `startRun(«input») {⟦«…»⟧}`,
			Match:  `lastSeq: ⟦0⟧,`,
			Before: `«kit».firstSeq(`,
			After:  `, «input»)`,
		}}},
		shared.OnFrame("isRepeat"),
	},
}
