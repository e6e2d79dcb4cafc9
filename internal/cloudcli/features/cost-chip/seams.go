// Package costchip shows today's spend in the sidebar, above Settings.
package costchip

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature wraps both of the footer's Settings buttons: the desktop's and the phone's.
var Feature = bundle.Feature{
	ID: "cost-chip", Group: "cost",
	Seams: []bundle.Seam{settingsButton("text-sm"), settingsButton("text-sm font-normal text-foreground")},
}

func settingsButton(labelClass string) bundle.Seam {
	return bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{{
		Near: `actions.settings`,
		Match: `«jsx».jsxs("button",{className:«…»,onClick:«_»,children:[«…»,«jsx».jsx("span",{className:"` + labelClass +
			`",children:«_»("actions.settings")})]})`,
		Before: `«kit».addChip(`, After: `,«jsx»)`,
	}}}
}
