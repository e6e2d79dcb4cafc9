package features

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	approvalcard "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/approval-card"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/branches"
	chatsettings "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/chat-settings"
	chatsettingspage "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/chat-settings-page"
	clearcommand "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/clear-command"
	clearsidebar "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/clear-sidebar"
	commandmenu "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/command-menu"
	commandoutput "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/command-output"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/compaction"
	configdir "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/config-dir"
	configdirsettings "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/config-dir-settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/connection"
	continueinterminal "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/continue-in-terminal"
	costchip "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/cost-chip"
	cutoff "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/cut-off"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/editor"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/environment"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/history"
	historyrefresh "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/history-refresh"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/holder"
	holderpage "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/holder-page"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/keys"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/links"
	loginerror "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/login-error"
	modelcommand "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/model-command"
	modeldescriptions "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/model-descriptions"
	modelmenu "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/model-menu"
	offlinecontrols "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/offline-controls"
	permissionwait "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/permission-wait"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/reconnect"
	renamecommand "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/rename-command"
	returnedmessages "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/returned-messages"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/rows"
	sendkey "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/send-key"
	sessioncwd "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/session-cwd"
	sidebardefault "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/sidebar-default"
	sidebarlive "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/sidebar-live"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/steer"
	stopondelete "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/stop-on-delete"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/stream"
	terminalrows "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/terminal-rows"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/theme"
	tokenchip "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/token-chip"
	tokenhistory "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/token-history"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/turns"
	turnspage "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/turns-page"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/uploads"
	usagerecord "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/usage-record"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/worktrees"
)

// list is every feature, in order. Of those that wrap one function, the last is called first: docs/writing-a-feature.md says where that matters.
func list(c *choices) []bundle.Feature {
	const frontend = "CLOUDCLI_FRONTEND"
	return []bundle.Feature{
		{ID: registration, Group: "server"},
		environment.Feature, configdir.Feature, configdirsettings.Feature,
		{ID: "compression", Group: "server"},

		theme.Feature(c.ThemeFile()),
		{ID: "theme-live", Group: "appearance"},
		sidebardefault.Feature, sidebarlive.Feature, sendkey.Feature, loginerror.Feature, modeldescriptions.Feature, modelmenu.Feature,

		rows.Feature, history.Feature, terminalrows.Feature, branches.Feature, historyrefresh.Feature,
		commandmenu.Feature, commandoutput.Feature, clearcommand.Feature, clearsidebar.Feature, renamecommand.Feature,
		compaction.Feature, cutoff.Feature, tokenchip.Feature, tokenhistory.Feature,

		usagerecord.Feature, // before stop-on-delete, so that a chat has ended when its calls are recorded
		reconnect.Feature,
		c.switched(frontend, stream.Feature), // upstream's script has one buffer for all chats, and would mix their replies
		permissionwait.Feature, turns.Feature, returnedmessages.Feature, stopondelete.Feature, turnspage.Feature,
		holder.Feature, holderpage.Feature, continueinterminal.Feature,
		c.switched("CLOUDCLI_STEER", steer.Feature),
		chatsettingspage.Feature, chatsettings.Feature(c.offBy(frontend) != ""), modelcommand.Feature,
		connection.Feature, offlinecontrols.Feature,
		keys.Feature, approvalcard.Feature,

		c.switched(frontend, c.switched("CLOUDCLI_WORKTREES", worktrees.Feature)), // a joined row would show the wrong checkout's files
		c.switched("CLOUDCLI_SESSION_CWD", sessioncwd.Feature),
		editor.Feature, uploads.Feature,
		c.switched("CLOUDCLI_LINKS", links.Feature),

		c.switched("CLOUDCLI_COST", bundle.Feature{ID: "cost-refresh", Group: "cost"}),
		costchip.Feature, // a timer can feed it instead
	}
}
