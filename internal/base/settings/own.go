package settings

import (
	"maps"
	"slices"
	"strings"
)

// own lists the settings that only the kit's commands read.
var own = strings.Fields(`
	HOST PORT
	CLOUDCLI_PREFIX CLOUDCLI_THEME CLOUDCLI_PATCH_ONLY CLOUDCLI_FRONTEND CLOUDCLI_STEER CLOUDCLI_WORKTREES
	CLOUDCLI_SESSION_CWD CLOUDCLI_LINKS CLOUDCLI_DROP_MODELS CLOUDCLI_MODEL_PIN CLOUDCLI_COST CLOUDCLI_COST_OUT CLOUDCLI_MACHINE
	LITELLM_BASE_URL LITELLM_TOKEN LITELLM_TOKEN_FILE LITELLM_TEAM_ID
	SLACK_REPORT_URL DISCORD_WEBHOOK_URL TELEGRAM_BOT_TOKEN TELEGRAM_CHAT_ID TELEGRAM_API_URL
	CLAUDE_PANEL_SPLIT PANEL_WIDTH_PCT CLAUDE_PANEL_COST_ALERTS CLAUDE_PANEL_ALERT_MIN_USD CLAUDE_PANEL_RESTART_TOKENS
	CLAUDE_PANEL_TELEGRAM CLAUDE_PANEL_SLACK CLAUDE_PANEL_DISCORD CLAUDE_COST_ALERT_TELEGRAM
	SLOW_REFRESH CLAUDE_PANEL_SESSION_TITLE CLAUDE_PANEL_REMOTE_CONTROL
	HUB_PORT HUB_URL HUB_NOTIFY HUB_DEFAULT_MODE DATA_DIR REPO_ROOTS USAGE_PROVIDERS QWEN_CONSOLE_TICKET QWEN_CONSOLE_URL`)

var ownPrefixes = []string{"CLOUDCLI_", "LITELLM_", "SLACK_", "DISCORD_", "TELEGRAM_", "CLAUDE_PANEL_", "HUB_"}

// Unread lists the options that are named like the kit's own settings and are none, as a misspelt one would be.
// They are passed on, unlike [Settings.MisspeltSecrets].
func (s *Settings) Unread() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.options)), func(key string) bool {
		return !looksOwn(key) || slices.Contains(own, key) || secretLike(key) != ""
	})
}

func looksOwn(key string) bool {
	isUpstreams := strings.HasPrefix(key, "CLOUDCLI_BROWSER_USE_")
	return !isUpstreams && slices.ContainsFunc(ownPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}
