package cards

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	labelWidth   = 8
	figureWidth  = 8
	mostInsights = 3
)

var dot = ui.Text(ui.Dim, " · ")

// An insight is a line that shows only when something is out of the ordinary.
type insight struct {
	tone ui.Tone
	text string
}

type insights []insight

func (list *insights) addIf(holds bool, tone ui.Tone, format string, args ...any) {
	if holds {
		*list = append(*list, insight{tone, fmt.Sprintf(format, args...)})
	}
}

func (s *snapshot) insightLines(list insights) (lines []ui.Line) {
	for _, i := range first(list, mostInsights) {
		lines = append(lines, ui.Wrap(s.width, i.tone, "▸ ", i.text)...)
	}
	return lines
}

// chartWidth is the room between a label and its figure.
func (s *snapshot) chartWidth() int { return max(s.width-labelWidth-figureWidth, 1) }

func (s *snapshot) chartRow(label string, chart, figure ui.Line) ui.Line {
	return ui.Join(ui.Text(ui.Dim, label).Left(labelWidth), chart.Left(s.chartWidth()), figure.Right(figureWidth))
}

// labelled flows items to the right of a label. A narrow card cannot spare the indent.
func (s *snapshot) labelled(label string, items ...ui.Line) []ui.Line {
	if s.width < 40 {
		return ui.Flow(s.width, dot, slices.Insert(items, 0, ui.Text(ui.Dim, label))...)
	}
	lines := ui.Flow(s.width-labelWidth, dot, items...)
	for i := range lines {
		lines[i], label = ui.Join(ui.Text(ui.Dim, label).Left(labelWidth), lines[i]), ""
	}
	return lines
}

// cost marks a sum that leaves out calls of a model with no known price.
func cost(t usage.Totals) string { return derived(t.USD, t) }

// derived is an amount worked out from a sum, and no more certain than that.
func derived(usd float64, from usage.Totals) string { return humanize.Cost(usd, from.AtLeast()) }

func replyCost(t usage.Turn) string {
	if t.Unpriced {
		return humanize.Unknown
	}
	if spend.IsSecondary(t.Model) {
		return "*"
	}
	return humanize.Cost(t.USD, t.Partial)
}

func hourlyRate(sum usage.Summary) (usd float64, ok bool) {
	rate, _ := sum.Rate()
	return rate.USDPerHour, sum.HasSteadyRate() && sum.USD > 0
}

func percent(share float64) string { return humanize.WholePercent(share) }

// clock names the day too, when that is not today.
func clock(at, now time.Time) string {
	if at = at.In(now.Location()); usage.DaysAgo(at, 0).Equal(usage.DaysAgo(now, 0)) {
		return at.Format("15:04")
	}
	return at.Format("Mon 15:04")
}

func shortID(id string) string {
	runes := []rune(id)
	return string(runes[max(len(runes)-5, 0):])
}

func (s *snapshot) projectOf(directory string) string {
	return cmp.Or(s.Repositories[directory], directory)
}

func folderName(path string) string {
	if path == "" {
		return ""
	}
	return filepath.Base(path)
}

// cacheCosts is what a call like this one pays to write tokens to the cache, and to read them instead.
func (s *snapshot) cacheCosts(call usage.Call, tokens int64, lifetime time.Duration) (write, read float64, ok bool) {
	written := transcript.Tokens{CacheWrite5m: tokens}
	if lifetime >= time.Hour {
		written = transcript.Tokens{CacheWrite1h: tokens}
	}
	write, ok = call.Cost(s.Prices, written, call.Time)
	read, _ = call.Cost(s.Prices, transcript.Tokens{CacheRead: tokens}, call.Time)
	return write, read, ok
}

// gradeFrom is Grade for a figure that is unremarkable, rather than good, below the first step.
func gradeFrom(base ui.Tone, value float64, steps ...float64) ui.Tone {
	if tone := ui.Grade(value, steps...); tone != ui.Normal {
		return tone
	}
	return base
}

func last[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
