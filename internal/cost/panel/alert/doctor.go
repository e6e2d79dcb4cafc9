package alert

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// Doctor gives each rule's limit now and the sample behind it, or why the rule is off.
func Doctor(ctx context.Context, s *settings.Settings, now time.Time) []part.Check {
	o := options.Read(s)
	if !o.Alerts {
		return []part.Check{{Name: "alerts", Status: part.Info, Detail: "off: CLAUDE_PANEL_COST_ALERTS is false"}}
	}
	history, err := readHistory(ctx, s, "", now)
	if err != nil {
		return []part.Check{{Name: "alerts", Status: part.Fail, Detail: "off: " + err.Error()}}
	}
	restart := on("restart alert", "from %s of context", humanize.Tokens(o.RestartTokens))
	if o.RestartTokens == 0 {
		restart = off("restart alert", "CLAUDE_PANEL_RESTART_TOKENS is 0")
	}
	checks := append(dayChecks(history, now), sessionCheck(history, o, now), restart, pushCheck(s, o))
	if unpriced := history.Summary().UnpricedModels(); len(unpriced) > 0 {
		checks = append(checks, part.Check{
			Name: "alert prices", Status: part.Warn,
			Detail: "the alerts do not count " + strings.Join(unpriced, ", "), Fix: "add a price to " + s.ModelsFile(),
		})
	}
	return checks
}

func on(name, format string, args ...any) part.Check {
	return part.Check{Name: name, Status: part.OK, Detail: fmt.Sprintf(format, args...)}
}

func off(name, format string, args ...any) part.Check {
	return part.Check{Name: name, Status: part.Info, Detail: "off: " + fmt.Sprintf(format, args...)}
}

func dayChecks(history usage.History, now time.Time) []part.Check {
	limits, forecast := history.DayLimits(now), history.Forecast(now)
	if limits.Limit == 0 {
		return []part.Check{off("day alerts", "%d of the last %d days were worked, and they need %d", len(limits.Sample), usage.LimitDays, usage.FewestLimitDays)}
	}
	var sample []string
	for _, day := range limits.Sample {
		sample = append(sample, day.Start.Format("2 Jan ")+humanize.USD(day.USD))
	}
	usd, whyNot := forecast.EndOfDay()
	ahead := on("bad-day alert", "from a forecast of %s (mean + 2 sd); today is heading for %s", humanize.USD(limits.Warning), humanize.USD(usd))
	if whyNot != "" {
		ahead = off("bad-day alert", "%s; then from a forecast of %s (mean + 2 sd)", whyNot, humanize.USD(limits.Warning))
	}
	return []part.Check{
		ahead,
		on("day-limit alert", "from %s (mean + 3 sd); today is %s", humanize.USD(limits.Limit), humanize.USD(forecast.Spent)),
		on("day sample", "mean %s, sd %s over %d days: %s", humanize.USD(limits.Mean), humanize.USD(limits.SD), len(sample), strings.Join(sample, ", ")),
	}
}

func sessionCheck(history usage.History, o options.Options, now time.Time) part.Check {
	average, sessions := history.AverageSession(now, "")
	if sessions == 0 {
		return off("session alerts", "no session in the last %d days to compare with", usage.AverageDays)
	}
	return on("session alerts", "from %s and %s: 2x and 3x the mean of %s over %d sessions in %d days, and at least %s",
		humanize.USD(max(2*average, o.MinSessionUSD)), humanize.USD(max(3*average, o.MinSessionUSD)),
		humanize.USD(average), sessions, usage.AverageDays, humanize.USD(o.MinSessionUSD))
}

func pushCheck(s *settings.Settings, o options.Options) part.Check {
	const name = "alert pushes"
	ready, err := notifiers(s, o)
	if err != nil {
		return part.Check{Name: name, Status: part.Warn, Detail: "turned on without credentials", Fix: strings.ReplaceAll(err.Error(), "\n", "; ")}
	}
	if len(ready) == 0 {
		return off(name, "none of CLAUDE_PANEL_TELEGRAM, CLAUDE_PANEL_SLACK and CLAUDE_PANEL_DISCORD is on")
	}
	if failure, err := os.ReadFile(state.For(s).PushFailure()); err == nil {
		return part.Check{Name: name, Status: part.Warn, Detail: "the last one failed: " + string(failure)}
	}
	var names []string
	for _, notifier := range ready {
		names = append(names, notifier.Name())
	}
	return on(name, "to %s", strings.Join(names, ", "))
}
