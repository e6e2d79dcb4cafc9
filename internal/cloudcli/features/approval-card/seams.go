// Package approvalcard makes a permission prompt show all that it asks for.
package approvalcard

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature draws the tool's input in place of upstream's folded JSON.
var Feature = bundle.Feature{
	ID: "approval-card", Group: "chat",
	Seams: []bundle.Seam{{File: bundle.Entry, Edits: []anchor.Edit{
		{Near: "View tool input", Match: `children:«request».toolName})`},
		{Near: "View tool input", Match: `&&⟦«jsx».jsxs("details",«…»)⟧`, Before: `«kit».toolInput(`, After: `,«request».input,«jsx».jsx)`},
	}}},
}
