// Package sessioncwd files a session under the directory that its transcript belongs to.
package sessioncwd

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature corrects the project of a session that was resumed from another machine, and follows one that moves.
var Feature = bundle.Feature{
	ID:    "session-cwd",
	Group: "projects",
	Seams: []bundle.Seam{
		{File: shared.ClaudeIndexer, Wraps: []bundle.Wrap{
			{Function: "ClaudeSessionSynchronizer.processSessionFile", Hook: "fileSession"},
			{Function: "ClaudeSessionSynchronizer.synchronize", Hook: "scan", Uses: []string{"sessionsDb"}},
		}},
		{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{
			{Function: "getSessionMessages", Hook: "readHistory", Uses: []string{"sessionsDb"}},
		}},
		{
			File:     shared.Modules + "providers/services/session-synchronizer.service.js",
			Versions: ">=1.37.3", // earlier ones do not drop a session whose transcript has gone
			Edits: []anchor.Edit{{
				Match:  `if (⟦⟧sessionsDb.deleteSessionById(«id»))`,
				Before: `!(await «kit».findTranscript(false, sessionsDb.getSessionById(«id»))) && `,
			}},
		},
		{File: shared.Modules + "database/repositories/projects.db.js", Edits: []anchor.Edit{
			{Match: `export const projectsDb = {«…»};⟦⟧`, After: `«kit».connect(projectsDb);`},
		}},
	},
}
