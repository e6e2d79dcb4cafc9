// Package modeldescriptions shows each model's description in the composer's menu.
package modeldescriptions

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature passes the description to upstream's menu item, which already draws one for efforts.
var Feature = bundle.Feature{
	ID: "model-descriptions", Group: "appearance",
	Seams: []bundle.Seam{{
		File: bundle.Entry,
		Edits: []anchor.Edit{{
			Near:  "composer.loadingModels",
			Match: `label:«option».label||«option».value,⟦⟧isSelected:`,
			After: `description:«option».description,`,
		}},
	}},
}
