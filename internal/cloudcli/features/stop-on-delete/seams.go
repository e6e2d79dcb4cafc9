// Package stopondelete stops the work of a chat that is deleted or archived.
package stopondelete

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because nothing would show that chat's wait any more, or offer to stop it.
var Feature = bundle.Feature{
	ID: "stop-on-delete", Group: "chat",
	Needs: []string{"turns"},
	Seams: []bundle.Seam{removal, projectRemoval},
}

var removal = bundle.Seam{File: shared.Modules + "providers/services/sessions.service.js", Edits: []anchor.Edit{
	{Match: `async deleteOrArchiveSessionById(`},
	{
		Match: `export const sessionsService = {«…»};`,
		After: ` sessionsService.deleteOrArchiveSessionById = «kit».around("remove", sessionsService.deleteOrArchiveSessionById);`,
	},
}}

var projectRemoval = bundle.Seam{
	File:  shared.Modules + "projects/services/project-delete.service.js",
	Wraps: []bundle.Wrap{{Function: "deleteOrArchiveProject", Hook: "removeProject", Uses: []string{"projectsDb"}}},
	Edits: []anchor.Edit{{Match: `sessionsDb.getSessionsByProjectPathIncludingArchived(`}},
}
