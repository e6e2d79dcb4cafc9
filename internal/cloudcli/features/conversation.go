package features

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/branches"
	clearcommand "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/clear-command"
	clearsidebar "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/clear-sidebar"
	commandmenu "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/command-menu"
	commandoutput "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/command-output"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/compaction"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/history"
	renamecommand "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/rename-command"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/rows"
	tokenchip "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/token-chip"
	tokenhistory "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/token-history"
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
