package cards

import (
	"fmt"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// dailyShare is a day's even share of the weekly limit, in percent.
const dailyShare = 100.0 / 7

func (s *snapshot) limitsCard() ui.Card {
	card := ui.Card{Title: "Subscription limits", Aside: ui.Text(ui.Dim, s.Subscription.Name)}
	if s.UsesAPIKey || s.Subscription.Name == "" && len(s.Limits) == 0 {
		return card
	}
	hasShares := false
	for _, limit := range s.Limits {
		tone := ui.Grade(limit.Percent, limits.RaisedPercent, limits.HighPercent)
		bar := ui.Bar(s.chartWidth(), 100, []ui.Value{{Amount: limit.Percent, Tone: tone}}, ui.Value{Amount: limits.RaisedPercent, Tone: ui.Raised})
		card.Add(s.chartRow(limit.Name(), bar, ui.Text(tone, percent(limit.Percent/100))))
		card.Add(s.labelled("", ui.Text(ui.Dim, resets(limit, s.Now)), s.pace(limit))...)
		shares := s.shares(limit)
		card.Add(s.labelled("", shares...)...)
		hasShares = hasShares || len(shares) > 0
	}
	if len(s.Limits) == 0 {
		card.Add(ui.Wrap(s.width, ui.Dim, "", "Limits: – (the sidebar reads them from a reply)")...)
	}
	if hasShares {
		card.Add(ui.Wrap(s.width, ui.Dim, "≈ ", "an estimate, from each project's cost")...)
	}
	month := s.since(usage.DaysAgo(s.Now, s.Now.Day()-1)).Summary()
	value := []ui.Line{ui.Figure("", ui.Plain, cost(month.Totals), " at API rates")}
	if price := s.Subscription.MonthlyUSD; price > 0 && month.USD > 0 {
		value = append(value, ui.Figure("", ui.Plain, fmt.Sprintf("%.1fx", month.USD/price), fmt.Sprintf(" the $%.0f you pay", price)))
	}
	card.Add(s.labelled("month", value...)...)
	return card
}

func resets(limit limits.Limit, now time.Time) string {
	if limit.ResetsAt.IsZero() {
		return "no reset time given"
	}
	return fmt.Sprintf("resets %s (%s)", clock(limit.ResetsAt, now), humanize.Duration(limit.ResetsAt.Sub(now)))
}

func (s *snapshot) pace(limit limits.Limit) ui.Line {
	pace := limit.Pace(s.Now)
	switch {
	case limit.Percent >= 100:
		return ui.Text(ui.High, "used up")
	case pace.Verdict == limits.Over:
		return ui.Text(ui.High, "set to run out "+clock(pace.RunsOutAt, s.Now))
	case pace.Verdict == limits.Tight:
		return ui.Text(ui.Raised, "set to run out "+clock(pace.RunsOutAt, s.Now))
	case pace.Verdict == limits.Easy:
		return ui.Figure("on pace for ", ui.Normal, percent(pace.AtReset/100), "")
	}
	return nil
}

// shares divides a limit among projects. Anthropic does not say what used it.
func (s *snapshot) shares(limit limits.Limit) (items []ui.Line) {
	start, ok := limit.Start()
	window := s.since(start)
	total := window.Summary().USD
	if !ok || total == 0 || limit.Percent == 0 {
		return nil
	}
	rest := limit.Percent / 100
	for _, project := range first(window.Projects(s.Repositories), 3) {
		share := project.USD / total * limit.Percent / 100
		items, rest = append(items, ui.Join(s.projectName(project.Path, ui.Plain).Cut(18), ui.Text(ui.Dim, " ≈"+percent(share)))), rest-share
	}
	if rest >= 0.005 {
		items = append(items, ui.Text(ui.Dim, "other ≈"+percent(rest)))
	}
	return items
}

// A Toast is a warning about a limit. Its Key is the same for as long as it is the same news.
type Toast struct {
	Key, Text string
	// IsForEachSession is set when every open session should show it, not just the first.
	IsForEachSession bool
}

// Toasts are the warnings that hold now.
func (v View) Toasts() (toasts []Toast) {
	if v.UsesAPIKey {
		return nil
	}
	for _, limit := range v.Limits {
		used := percent(limit.Percent / 100)
		if tone := ui.Grade(limit.Percent, limits.RaisedPercent, limits.HighPercent); tone != ui.Normal {
			mark := map[ui.Tone]string{ui.Raised: "🟡", ui.High: "🔴"}[tone]
			toasts = append(toasts, Toast{
				Key:              fmt.Sprintf("limit-%s-%d-%d", limit.Kind, limit.ResetsAt.Round(10*time.Minute).Unix(), tone),
				Text:             ui.Text(ui.Plain, fmt.Sprintf("%s Subscription limit: %s of the %s limit used, %s", mark, used, limit.Name(), resets(limit, v.Now))).String(),
				IsForEachSession: true,
			})
		}
		if today := limit.UsedToday(v.Now); limit.Kind == limits.SevenDays && today >= 2*dailyShare {
			toasts = append(toasts, Toast{
				Key: "pace-" + v.Now.Format(time.DateOnly),
				Text: fmt.Sprintf("🟡 Subscription pace: %s of the weekly limit went today, over two days' share (%s). %s used, %s",
					percent(today/100), percent(2*dailyShare/100), used, resets(limit, v.Now)),
			})
		}
	}
	return toasts
}
