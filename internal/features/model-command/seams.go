// Package modelcommand makes "/model X" and "/effort X" last beyond their own process.
package modelcommand

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/shared"
)

// Feature is needed because each turn is a new process, which is given the composer's model and effort.
var Feature = bundle.Feature{
	ID: "model-command", Group: "commands",
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}},
		{File: shared.ChatSocket, Edits: []anchor.Edit{
			{Match: `«models».setSessionModel(«_», «session»,`},
			{Match: `const clientOptions = ⟦(«…»)⟧;`, Before: `«kit».sent(`, After: `, «session», «models»)`},
		}},
		{File: shared.Modules + "providers/provider.routes.js", Edits: []anchor.Edit{
			{Match: `.setSessionModel(«_», «session», ⟦«…»⟧)`, Before: `«kit».picked(`, After: `, "model", «session»)`},
			{Match: `.setSessionEffort(«_», «session», ⟦«…»⟧)`, Before: `«kit».picked(`, After: `, "effort", «session»)`},
		}},
		{File: bundle.Entry, Edits: []anchor.Edit{{
			Match: `.current=«_»,!«_»){«setSelection»(null);return}⟦⟧`,
			Near:  "Error loading the session model",
			After: `«kit».connect(«setSelection»);`,
		}}},
		shared.OnFrame("follow"),
	},
}
