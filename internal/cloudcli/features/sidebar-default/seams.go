// Package sidebardefault opens the sidebar on Conversations. Upstream never
// stores that switch, so every load goes back to Projects.
package sidebardefault

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature changes the switch's first value.
var Feature = bundle.Feature{
	ID: "sidebar-default", Group: "appearance",
	// Before this, the tab is a search box with no list.
	Versions: ">=1.37.2",
	Seams: []bundle.Seam{{
		File:  bundle.Entry,
		Edits: []anchor.Edit{{Match: `.useState(⟦"projects"⟧)`, Replace: `"conversations"`}},
	}},
}
