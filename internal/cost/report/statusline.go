package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// The paces, in input and output tokens a minute, that ccusage calls moderate and high.
const moderatePace, highPace = 2000, 5000

// A Status is all that goes into a status line.
type Status struct {
	StatusInput
	History    usage.History
	Incomplete bool // the history is still being read
	Troubled   bool // the read had problems
	Now        time.Time
	Prices     *models.Table

	CostSource                string // auto, ccusage (ours), cc or both
	BurnRate                  string // off, emoji, text or emoji-text
	ContextLow, ContextMedium int    // percentages
}

// Line is the status line.
func (s Status) Line() ui.Line {
	session, _ := s.History.Session(s.Session)
	parts := []ui.Line{plain("🤖 " + cmp.Or(s.modelName, s.Prices.Name(s.modelID), dash))}
	money := "💰 " + s.sessionCost(session) + " session / "
	if s.Incomplete {
		parts = append(parts, plain(money+dash+" today (reading history)"))
	} else {
		today := s.History.Between(usage.DaysAgo(s.Now, 0), usage.DaysAgo(s.Now, -1)).Summary()
		money += amount(today) + " today / "
		if block, ok := s.block(); ok {
			money += fmt.Sprintf("%s block (%s left)", amount(block.Summary), humanize.Duration(block.End.Sub(s.Now)))
			parts = append(parts, plain(money), s.burnRate(block))
		} else {
			parts = append(parts, plain(money+"no active block"))
		}
	}
	parts = append(parts, s.limits(), s.context(session))
	if s.Troubled {
		parts = append(parts, ui.Text(ui.Raised, "⚠ run cloudcli-usage"))
	}
	return ui.Flow(math.MaxInt32, ui.Text(ui.Dim, " | "), parts...)[0]
}

func plain(text string) ui.Line { return ui.Text(ui.Plain, text) }

func amount(s usage.Summary) string {
	if s.Unpriced > 0 && s.USD == 0 {
		return "unpriced"
	}
	return humanize.Cost(s.USD, s.AtLeast())
}

func (s Status) sessionCost(session usage.Session) string {
	ours, theirs := amount(session.Summary()), dash
	if s.Incomplete {
		ours = dash
	}
	given := s.cost.Type == gjson.Number
	if given {
		theirs = humanize.USD(s.cost.Num)
	}
	switch {
	case s.CostSource == "both":
		return fmt.Sprintf("(%s cc / %s ledger)", theirs, ours)
	case s.CostSource == "cc", s.CostSource == "auto" && given:
		return theirs
	}
	return ours
}

// block is the subscription's real window where Claude Code tells it, and otherwise the estimate.
func (s Status) block() (usage.Block, bool) {
	window, known := limits.Find(s.Limits, limits.FiveHours)
	if !known {
		return s.History.ActiveBlock(s.Now)
	}
	return s.History.BlockUntil(window.ResetsAt), true
}

func (s Status) burnRate(block usage.Block) ui.Line {
	rate, _ := block.Rate()
	if !block.HasSteadyRate() || rate.USDPerHour == 0 {
		return nil
	}
	tone := ui.Grade(rate.FreshTokensPerMinute, moderatePace, highPace)
	text := humanize.Cost(rate.USDPerHour, block.AtLeast()) + "/hr"
	if strings.Contains(s.BurnRate, "emoji") {
		text += " " + []string{"🟢", "⚠️", "🚨"}[tone-ui.Normal]
	}
	if strings.Contains(s.BurnRate, "text") {
		text += " " + []string{"(Normal)", "(Moderate)", "(High)"}[tone-ui.Normal]
	}
	return ui.Join(plain("🔥 "), ui.Text(tone, text))
}

func (s Status) limits() (line ui.Line) {
	for i, limit := range s.Limits {
		lead := " / "
		if i == 0 {
			lead = "📊 "
		}
		line = ui.Join(line, plain(lead+limit.Name()+" "), ui.Text(ui.Grade(limit.Percent, limits.RaisedPercent, limits.HighPercent), fmt.Sprintf("%.0f%%", limit.Percent)))
		if limit.Kind != limits.FiveHours || s.Incomplete { // the block has that one's time
			line = ui.Join(line, plain(" ("+humanize.Duration(limit.ResetsAt.Sub(s.Now))+" left)"))
		}
	}
	return line
}

// context prefers Claude Code's own percentage, which is of the size at which it compacts.
func (s Status) context(session usage.Session) ui.Line {
	var tokens int64
	for _, counter := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		tokens += s.window.Get("current_usage." + counter).Int()
	}
	if reply, compaction := session.LastReply(); !s.window.Get("current_usage").Exists() && compaction == nil {
		tokens = reply.Context
	}
	if tokens <= 0 {
		return plain("🧠 " + dash)
	}
	line := plain("🧠 " + humanize.Count(tokens))
	percent := s.window.Get("used_percentage").Num
	if s.window.Get("used_percentage").Type != gjson.Number {
		known, _ := s.Prices.Window(s.modelID)
		size := cmp.Or(s.window.Get("context_window_size").Num, float64(known))
		if size <= 0 {
			return line
		}
		percent = 100 * float64(tokens) / size
	}
	tone := ui.Grade(percent, float64(s.ContextLow), float64(s.ContextMedium))
	return ui.Join(line, ui.Text(tone, fmt.Sprintf(" (%.0f%%)", percent)))
}
