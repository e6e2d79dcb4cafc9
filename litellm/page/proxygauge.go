package page

import (
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func newGauge(b litellm.Budget) gauge {
	g := gauge{Spend: humanize.USD(b.Spend), Cap: noCap(b)}
	if used := b.Used(); used != nil {
		g.Cap, g.Used, g.Filled = "of "+humanize.USD(*b.Cap), humanize.Percent(*used), 100*min(*used, 1)
	}
	if b.Cap != nil && b.OtherCaps != "" {
		g.Cap += ", and capped at " + b.OtherCaps
	}
	if b.Over() {
		g.State = "over"
	}
	return g
}

// noCap describes a counter that has no cap of its own.
func noCap(b litellm.Budget) string {
	if b.OtherCaps != "" {
		return "capped at " + b.OtherCaps
	}
	return "no cap"
}

func budgetGauge(b litellm.Budget, now time.Time) gauge {
	g := newGauge(b)
	g.Title, g.Period = capitalised(b.Title()), periodOf(b, now)
	if b.Forecast == nil {
		g.Gap = b.ForecastGap
		return g
	}
	capHit := cell{Text: "not by the reset"}
	switch {
	case b.Cap == nil:
		capHit = unknown(noCap(b))
	case b.Over():
		capHit = cell{Text: "already", Alarm: true}
	case !b.Forecast.CapHit.IsZero():
		capHit, g.State = cell{Text: capHitText(b.Forecast.CapHit, now), Alarm: true}, "short"
	}
	if b.Cap != nil && *b.Cap > 0 {
		g.Projected = 100 * min(b.Forecast.AtReset / *b.Cap, 1)
	}
	g.Assumption = "Assumes that the counter was at $0 on " + moment(b.Forecast.Since) + "."
	g.Facts = []tile{{"Burn a day", money(b.Forecast.PerDay)}, {"By the reset", money(b.Forecast.AtReset)}, {"Cap hit", capHit}}
	return g
}

// capHitText gives the time of day only once it is near enough to mean something.
func capHitText(at, now time.Time) string {
	if at.Sub(now) < 48*time.Hour {
		return moment(at)
	}
	return at.Format("Mon Jan 2")
}

func periodOf(b litellm.Budget, now time.Time) string {
	switch {
	case b.Duration == "":
		return "all time"
	case b.Reset.IsZero():
		return "every " + b.Duration
	case b.Overdue:
		return b.Duration + ", was due to reset " + moment(b.Reset)
	}
	return b.Duration + ", resets " + moment(b.Reset) + " (" + humanize.Duration(b.Reset.Sub(now)) + ")"
}
