package features

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/editor"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/links"
	sessioncwd "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/session-cwd"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/uploads"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/worktrees"
)

func projects(c *choices) []bundle.Feature {
	rows := c.switched("CLOUDCLI_WORKTREES", worktrees.Feature)
	return []bundle.Feature{
		// Without its browser half, a joined row would show the wrong checkout's files.
		c.switched("CLOUDCLI_FRONTEND", rows),
		c.switched("CLOUDCLI_SESSION_CWD", sessioncwd.Feature),
		editor.Feature,
		uploads.Feature,
		c.switched("CLOUDCLI_LINKS", links.Feature),
	}
}
