package panel

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/config"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	cappedWindow = 200_000
	longWindow   = 1_000_000
)

// A profile is how one Claude Code is set up.
type profile struct {
	subscription  limits.Subscription
	hasAPIKey     bool
	isCapped      bool
	compactWindow int64 // 0 unless the user has set one
}

// readProfile takes environ from the Claude Code process, which need not be the panel's own.
func readProfile(s *settings.Settings, environ []string, directory string) profile {
	var files []gjson.Result // strongest first
	for _, path := range []string{
		filepath.Join(directory, ".claude", "settings.local.json"),
		filepath.Join(directory, ".claude", "settings.json"),
		s.ClaudeSettingsFile(),
	} {
		if file, err := config.ReadSettings(path); err == nil {
			files = append(files, file)
		}
	}
	setting := func(path string) (value string) {
		for _, file := range files {
			value = cmp.Or(value, file.Get(path).String())
		}
		return value
	}
	claudes := settings.FromEnviron(environ)
	env := func(key string) string { return cmp.Or(setting("env."+key), claudes.Env(key), s.Env(key)) }

	p := profile{isCapped: config.IsOn(env("CLAUDE_CODE_DISABLE_1M_CONTEXT"))}
	p.compactWindow, _ = strconv.ParseInt(cmp.Or(env("CLAUDE_CODE_AUTO_COMPACT_WINDOW"), setting("autoCompactWindow")), 10, 64)
	p.hasAPIKey = cmp.Or(env("ANTHROPIC_API_KEY"), env("ANTHROPIC_AUTH_TOKEN"), setting("apiKeyHelper")) != "" ||
		config.UsesCloud(env)
	accountDir := s.Home()
	if s.Get("CLAUDE_CONFIG_DIR") != "" {
		accountDir = s.ClaudeDir()
	}
	account, _ := os.ReadFile(filepath.Join(accountDir, ".claude.json"))
	p.subscription = limits.ReadSubscription(account)
	return p
}

// window is Claude Code's own figure when the mod has passed it on. Otherwise it is
// the model's, lowered by the user's settings or to where the session last compacted by itself.
func (p profile) window(r modReading, session usage.Session, latest usage.Turn, prices *models.Table) cards.Window {
	w := cards.Window{IsCapped: p.isCapped}
	if told := r.Usage.Context; told.Window > 0 {
		w.OfModel, w.Tokens, w.CompactAt = told.Window, cmp.Or(told.Breakdown.MaxTokens, told.Window), told.Breakdown.AutoCompactThreshold
		return w
	}
	tokens, _ := prices.Window(latest.Model)
	w.OfModel = int64(tokens)
	if p.isCapped {
		w.OfModel = cappedWindow
	} else if w.OfModel > 0 && latest.Context > w.OfModel {
		w.OfModel = longWindow // a row does not say that the long variant was chosen
	}
	w.Tokens = w.OfModel
	if p.compactWindow > 0 {
		w.Tokens = min(cmp.Or(w.Tokens, p.compactWindow), p.compactWindow)
	}
	for _, compaction := range session.Compactions {
		if compaction.Auto && compaction.Before >= latest.Context && compaction.Before < w.Tokens {
			w.CompactAt = compaction.Before
		}
	}
	w.Tokens = cmp.Or(w.CompactAt, w.Tokens)
	return w
}
