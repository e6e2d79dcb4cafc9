// Package clearsidebar keeps a cleared chat and its earlier conversation apart in the sidebar.
package clearsidebar

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed once a chat begun in a terminal is cleared: its own id is then
// also the CLI's id of the conversation that was kept, and upstream takes one for the other.
var Feature = bundle.Feature{
	ID: "clear-sidebar", Group: "commands",
	Needs: []string{"clear-command"},
	Seams: []bundle.Seam{{
		File:     shared.Modules + "websocket/services/session-upsert-broadcast.service.js",
		Versions: ">=1.37.3", // earlier ones keep the two kinds of id apart
		Edits: []anchor.Edit{
			{Match: `= ⟦sessionsDb.getSessionByProviderSessionId(«id»)⟧`, Before: `«kit».announcedRow(`, After: `, «id», sessionsDb)`},
			{Match: `providerSessionId: ⟦«row».provider_session_id⟧`, Before: `«kit».announcedAlias(`, After: `, «row», sessionsDb)`},
		},
	}},
}
