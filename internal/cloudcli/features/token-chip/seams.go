// Package tokenchip makes the count beside the composer a true reading of the context, or a dash.
package tokenchip

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature covers the live count. Upstream publishes any usage that it meets: zeros, parts and sums.
var Feature = bundle.Feature{
	ID: "token-chip", Group: "history",
	Seams: []bundle.Seam{{
		File: shared.ClaudeRuntime,
		Edits: []anchor.Edit{{
			Match:  `const «_» = ⟦extractTokenBudget(«frame»)«…»⟧;`,
			Before: `«kit».liveBudget(`, After: `, «frame»)`,
		}},
	}, {
		File: bundle.Entry,
		Edits: []anchor.Edit{
			{
				Match:  `,«count»=«_»(«usage»?.used)||«_»+«_»;return «_».jsxs("button",{«…»,title:⟦«…»⟧,"aria-label"`,
				Before: `«kit».title(`, After: `,«count»,«usage»)`,
			},
			{
				Match:  `"font-medium text-foreground",children:⟦«_»(«count»)⟧`,
				Near:   "?.used)",
				Before: `«kit».figure(`, After: `,«count»)`,
			},
			{Match: `label:"Total tokens used",value:⟦«_»(«used»)⟧`, Before: `«kit».figure(`, After: `,«used»)`},
		},
	}},
}
