package features

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/branches"
	clearcommand "github.com/cloudcli-kit/cloudcli-kit/internal/features/clear-command"
	clearsidebar "github.com/cloudcli-kit/cloudcli-kit/internal/features/clear-sidebar"
	commandmenu "github.com/cloudcli-kit/cloudcli-kit/internal/features/command-menu"
	commandoutput "github.com/cloudcli-kit/cloudcli-kit/internal/features/command-output"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/compaction"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/history"
	renamecommand "github.com/cloudcli-kit/cloudcli-kit/internal/features/rename-command"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/rows"
	tokenchip "github.com/cloudcli-kit/cloudcli-kit/internal/features/token-chip"
	tokenhistory "github.com/cloudcli-kit/cloudcli-kit/internal/features/token-history"
)

// conversation lists what the chat shows of a session. A later feature sees a
// transcript row first, so compaction gets the output of /compact.
func conversation() []bundle.Feature {
	return []bundle.Feature{
		rows.Feature, history.Feature, branches.Feature,
		commandmenu.Feature, commandoutput.Feature, clearcommand.Feature, clearsidebar.Feature, renamecommand.Feature,
		compaction.Feature, tokenchip.Feature, tokenhistory.Feature,
	}
}
