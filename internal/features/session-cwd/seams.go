// Package sessioncwd files a session under the directory that its transcript belongs to.
package sessioncwd

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/shared"
)

// Feature corrects the project of a session that was resumed from another machine.
var Feature = bundle.Feature{
	ID:    "session-cwd",
	Group: "projects",
	Seams: []bundle.Seam{
		{File: shared.Modules + "providers/list/claude/claude-session-synchronizer.provider.js", Wraps: []bundle.Wrap{
			{Function: "ClaudeSessionSynchronizer.processSessionFile", Hook: "fileSession"},
			{Function: "ClaudeSessionSynchronizer.synchronize", Hook: "scan", Uses: []string{"sessionsDb"}},
		}},
		{File: shared.Modules + "database/repositories/projects.db.js", Edits: []anchor.Edit{
			{Match: `export const projectsDb = {«…»};⟦⟧`, After: `«kit».connect(projectsDb);`},
		}},
	},
}
