// Package sessioncwd files a session under the directory that its transcript belongs to.
package sessioncwd

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/shared"
)

// Feature corrects the project of a session that was resumed from another machine.
var Feature = bundle.Feature{
	ID:    "session-cwd",
	Group: "projects",
	Seams: []bundle.Seam{{
		File:  shared.Modules + "providers/list/claude/claude-session-synchronizer.provider.js",
		Wraps: []bundle.Wrap{{Function: "ClaudeSessionSynchronizer.processSessionFile", Hook: "fileSession"}},
	}},
}
