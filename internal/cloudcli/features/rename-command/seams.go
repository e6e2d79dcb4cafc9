// Package renamecommand makes "/rename X" change the session's name in the sidebar and the header.
package renamecommand

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream keeps a name of its own, and never looks at the CLI's again.
var Feature = bundle.Feature{
	ID: "rename-command", Group: "commands",
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}},
		{File: shared.SessionsDB, Edits: []anchor.Edit{
			{Match: `updateSessionCustomName(sessionId, customName) {`},
			{Match: `export const sessionsDb = {«…»};`, After: ` «kit».connect(sessionsDb);`},
		}},
		{File: bundle.Entry, Edits: []anchor.Edit{{
			Match:  `=⟦«open»?.id!==«_»||«open».__provider!==«listed».__provider⟧;`,
			Before: `«kit».needsRefresh(`,
			After:  `,«open»,«listed»)`,
		}}},
	},
}
