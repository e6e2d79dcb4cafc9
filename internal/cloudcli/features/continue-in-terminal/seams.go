// Package continueinterminal adds to a session's menu the command that opens it in a terminal.
package continueinterminal

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because "claude --resume" does not list a session that began in CloudCLI.
var Feature = bundle.Feature{
	ID: "continue-in-terminal", Group: "chat",
	Seams: []bundle.Seam{shared.SignedInRoutes, shared.Database, menu, phoneSheet},
}

var menu = bundle.Seam{File: bundle.Entry, Versions: shared.HasSessionMenu, Edits: []anchor.Edit{
	shared.SessionMenuProps,
	{
		In:     `{label:"Session options",⟦«…»⟧})`,
		Match:  `items:⟦[«…»]⟧`,
		Before: `«kit».items(`, After: `,«session»,«provider»)`,
	},
}}

var phoneSheet = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	shared.ComposerReact,
	{Match: "htmlFor:`mobile-session-rename-${«chat».id}`"},
	{Match: `children:"Tap to try again."})]})]})`, After: `,«kit».sheetButton(null,«chat»,«react»)`},
}}
