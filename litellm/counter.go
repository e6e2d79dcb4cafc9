package litellm

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
)

// A counter is the spend that the proxy holds against one budget.
type counter struct {
	spend    float64
	cap      *float64
	duration string // empty for a lifetime
	period   period
	created  time.Time // of its key, user or team
	misfit   string    // how spend disagrees with the period's ledger, if it does

	// Newer proxies allow further caps, each with a period of its own.
	otherCaps string    // all of them, in words
	windows   []counter // those whose spend the proxy shows, longest first
}

// parseCounter takes what a row leaves null from its shared budget.
func (s *spendReader) parseCounter(row gjson.Result) counter {
	shared := row.Get("litellm_budget_table")
	c := counter{
		spend:   row.Get("spend").Num,
		cap:     cmp.Or(amount(row.Get("max_budget")), amount(shared.Get("max_budget"))),
		created: timestamp(row.Get("created_at")).Truncate(time.Millisecond),
	}
	if c.cap != nil && timestamp(row.Get("metadata.temp_budget_expiry")).After(s.now) {
		*c.cap += row.Get("metadata.temp_budget_increase").Num
	}
	c.otherCaps, c.windows = s.parseWindows(row, c.created)
	if row.Get("budget_duration").Str == "" {
		row = shared
	}
	c.duration = row.Get("budget_duration").Str
	c.period = periodOf(c.duration, timestamp(row.Get("budget_reset_at")), s.now)
	return c
}

func (s *spendReader) parseWindows(row gjson.Result, created time.Time) (inWords string, metered []counter) {
	var caps []string
	usage := row.Get("budget_limits_usage").Map()
	for _, limit := range row.Get("budget_limits").Array() {
		window := counter{cap: amount(limit.Get("max_budget")), duration: limit.Get("budget_duration").Str, created: created}
		if window.cap == nil {
			continue
		}
		caps = append(caps, humanize.USD(*window.cap)+" every "+window.duration)
		if spend := amount(usage[window.duration].Get("current_spend")); spend != nil {
			window.spend, window.period = *spend, periodOf(window.duration, timestamp(limit.Get("reset_at")), s.now)
			metered = append(metered, window)
		}
	}
	slices.SortStableFunc(metered, func(a, b counter) int { return cmp.Compare(b.period.length(), a.period.length()) })
	return strings.Join(caps, " and "), metered
}
