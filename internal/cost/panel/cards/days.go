package cards

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func (s *snapshot) daysCard() ui.Card {
	card := ui.Card{Title: "Last 30 days"}
	sum, days := s.month.Summary(), s.month.Days(s.Now.Location())
	if len(days) == 0 {
		return card
	}
	mean := sum.USD / float64(len(days))
	card.Add(ui.Flow(s.width, dot, ui.Bold(ui.Plain, cost(sum.Totals)), ui.Figure("", ui.Plain, derived(mean, sum.Totals), " a day worked"), s.againstPriorMonth(sum.Totals))...)

	peak := slices.MaxFunc(days, func(a, b usage.Period) int { return cmp.Compare(a.USD, b.USD) })
	total := func(daysAgo int) string { return cost(s.since(usage.DaysAgo(s.Now, daysAgo)).Summary().Totals) }
	card.Add(s.beside(s.dayChart(days, mean),
		ui.Figure("this week ", ui.Plain, total(int(s.Now.Weekday())), ""),
		ui.Figure("this month ", ui.Plain, total(s.Now.Day()-1), ""),
		ui.Figure(peak.Start.Format("peak 2 Jan "), ui.Plain, cost(peak.Totals), ""))...)
	var latest []ui.Line
	for _, day := range last(days, 3) {
		latest = append(latest, ui.Figure(day.Start.Format("2 Jan "), ui.Plain, cost(day.Totals), ""))
	}
	card.Add(ui.Flow(s.width, dot, latest...)...)
	card.Add(s.modelShares(sum)...)
	return card
}

func (s *snapshot) againstPriorMonth(month usage.Totals) ui.Line {
	prior := s.History.Between(usage.DaysAgo(s.Now, HistoryDays-1), usage.DaysAgo(s.Now, monthDays-1)).Summary()
	if month.Unpriced > 0 && month.USD == 0 || prior.Unpriced > 0 && prior.USD == 0 {
		return ui.Text(ui.Dim, "prior 30 – (no prices)")
	}
	// A history that begins late in the prior 30 days would make any month look expensive.
	if prior.USD == 0 || prior.First.After(usage.DaysAgo(s.Now, HistoryDays-8)) {
		return ui.Text(ui.Dim, "prior 30 – (too little history)")
	}
	times, tone := month.USD/prior.USD, ui.Normal
	if times >= 1 {
		tone = gradeFrom(ui.Plain, times, 1.5)
	}
	return ui.Figure("", tone, fmt.Sprintf("%.1fx", times), " the prior 30")
}

func (s *snapshot) dayChart(days []usage.Period, mean float64) []ui.Line {
	shown := max(min(monthDays, s.width), 1)
	step := max(min(s.width/shown, 3), 1)
	values := make([]ui.Value, shown)
	for i := range values {
		start := usage.DaysAgo(s.Now, shown-1-i)
		if day := slices.IndexFunc(days, func(d usage.Period) bool { return d.Start.Equal(start) }); day >= 0 {
			values[i] = ui.Value{Amount: days[day].USD, Tone: gradeFrom(ui.Neutral, days[day].USD/mean, 1.5, 2)}
		}
	}
	values[shown-1].Tone = ui.Current
	axis := ui.Spread(shown*step, ui.Text(ui.Dim, usage.DaysAgo(s.Now, shown-1).Format("2 Jan")), ui.Text(ui.Current, "today"))
	return append(ui.Columns(values, step, 3), axis)
}

// byModel has one line for each model's name, most expensive first.
func (s *snapshot) byModel(sum usage.Summary) []usage.ModelTotals {
	var named usage.Summary
	for _, model := range sum.Models {
		if !spend.IsSecondary(model.Model) {
			named.Models = append(named.Models, usage.ModelTotals{Model: s.Prices.Name(model.Model), Totals: model.Totals})
		}
	}
	return named.ByModel()
}

func (s *snapshot) modelShares(sum usage.Summary) []ui.Line {
	var parts []ui.Value
	var legend []ui.Line
	add := func(name string, usd float64) {
		if tone := ui.Series(len(parts)); usd > 0 && usd/sum.USD >= 0.005 {
			parts = append(parts, ui.Value{Amount: usd, Tone: tone})
			legend = append(legend, ui.Join(ui.Text(tone, "■ "), ui.Text(ui.Dim, name+" "+percent(usd/sum.USD))))
		}
	}
	rest := sum.USD
	for _, model := range first(s.byModel(sum), mostRanked) {
		add(model.Model, model.USD)
		rest -= model.USD
	}
	if add("other", rest); len(parts) == 0 {
		return nil
	}
	return append([]ui.Line{ui.Bar(s.width, sum.USD, parts)}, ui.Flow(s.width, ui.Space(2), legend...)...)
}

// beside sets one figure at the right of each line of a chart, or all of them under it where there is no room.
func (s *snapshot) beside(chart []ui.Line, figures ...ui.Line) []ui.Line {
	if slices.ContainsFunc(figures, func(f ui.Line) bool { return chart[0].Width()+2+f.Width() > s.width }) {
		return append(chart, ui.Flow(s.width, dot, figures...)...)
	}
	for i, f := range figures {
		chart[i] = ui.Spread(s.width, chart[i], f)
	}
	return chart
}
