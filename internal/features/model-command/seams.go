// Package modelcommand makes "/model X" change the session's model.
package modelcommand

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/shared"
)

// Feature is needed because each turn is a new process, which is given the composer's model.
var Feature = bundle.Feature{
	ID: "model-command", Group: "commands",
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}},
		{File: shared.ChatSocket, Edits: []anchor.Edit{{
			Match:  `«models».setSessionModel(«_», «session», ⟦«…»⟧)`,
			Before: `«kit».sent(`, After: `, «session», «models»)`,
		}}},
		{File: shared.Modules + "providers/provider.routes.js", Edits: []anchor.Edit{{
			Match:  `.setSessionModel(«_», «session», ⟦«…»⟧)`,
			Before: `«kit».picked(`, After: `, «session»)`,
		}}},
		{File: bundle.Entry, Edits: []anchor.Edit{{
			Match: `.current=«_»,!«_»){«setSelection»(null);return}⟦⟧`,
			Near:  "Error loading the session model",
			After: `«kit».connect(«setSelection»);`,
		}}},
		shared.OnFrame("follow"),
	},
}
