// Package historyrefresh keeps an open chat true when its history changes in the middle, as after a rewind or a fork.
package historyrefresh

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature is needed because upstream keeps the old rows when the newest page does not join on to them. Now it takes that page.
var Feature = bundle.Feature{
	ID: "history-refresh", Group: "history",
	Seams: []bundle.Seam{{File: bundle.Entry, Edits: []anchor.Edit{{
		Match:  `?(«rows»=«fetched»,«hasMore»=!1):⟦⟧«joined».overlapLength>0&&(«rows»=«joined».messages,`,
		Before: `«joined».overlapLength===0?(«rows»=«fetched»,«hasMore»=!0):`,
	}}}},
}
