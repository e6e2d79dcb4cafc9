// Package options reads the settings of the panel and its alerts.
package options

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// The range of [Options.Refresh].
const (
	FastestRefresh = time.Second
	SlowestRefresh = 24 * time.Hour
)

// Options are the settings in force.
type Options struct {
	Split        bool
	SplitPercent int
	Refresh      time.Duration // how often the other sessions are read
	SessionTitle bool
	// RemoteControl is only checked: Claude Code has a setting of its own that starts it.
	RemoteControl bool

	Alerts        bool
	MinSessionUSD float64 // no session alert below it
	RestartTokens int64   // 0 for no restart warning

	Telegram, Slack, Discord bool

	// Problems are the settings that could not be read. Each has its default
	// instead, as a typing mistake must not cost a message or an alert.
	Problems []error
}

// Read never fails: see [Options.Problems].
func Read(s *settings.Settings) Options {
	var o Options
	flag := func(key string, fallback bool) bool {
		value, err := s.Bool(key, fallback)
		if err != nil {
			o.Problems = append(o.Problems, err)
		}
		return value
	}
	number := func(key string, fallback, least, most float64) float64 {
		text := cmp.Or(strings.TrimSpace(s.Get(key)), fmt.Sprint(fallback))
		value, err := strconv.ParseFloat(strings.Trim(text, "$% "), 64)
		if err == nil && value >= least && value <= most {
			return value
		}
		o.Problems = append(o.Problems, fmt.Errorf("%s is %q: set it to a plain number from %.0f to %.0f, such as %.0f", key, text, least, most, fallback))
		return fallback
	}
	o.Split = flag("CLAUDE_PANEL_SPLIT", false)
	o.SplitPercent = int(number("PANEL_WIDTH_PCT", 30, 10, 90))
	o.Refresh = time.Duration(number("SLOW_REFRESH", 30, FastestRefresh.Seconds(), SlowestRefresh.Seconds())) * time.Second
	// Off unless asked for: it takes the place of the title that Claude Code gives by topic.
	o.SessionTitle = flag("CLAUDE_PANEL_SESSION_TITLE", false)
	o.RemoteControl = flag("CLAUDE_PANEL_REMOTE_CONTROL", false)
	o.Alerts = flag("CLAUDE_PANEL_COST_ALERTS", true)
	o.MinSessionUSD = number("CLAUDE_PANEL_ALERT_MIN_USD", 5, 0, 1e6)
	o.RestartTokens = int64(number("CLAUDE_PANEL_RESTART_TOKENS", 400_000, 0, 1e8))
	// Credentials alone turn nothing on. Other commands share them, and their chat may be a team's.
	o.Telegram = flag("CLAUDE_COST_ALERT_TELEGRAM", flag("CLAUDE_PANEL_TELEGRAM", false))
	o.Slack = flag("CLAUDE_PANEL_SLACK", false)
	o.Discord = flag("CLAUDE_PANEL_DISCORD", false)
	return o
}
