package cards

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	// cacheTurns is how many turns the cache gauge covers.
	cacheTurns = 20
	// fewestJudged is how many turns it takes for the first, which can hit no cache, to stop dominating.
	fewestJudged = 5
)

func (s *sheet) sessionCard() ui.Card {
	card := ui.Card{Title: "This session"}
	if s.SessionID == "" {
		card.Add(ui.Wrap(s.width, ui.Dim, "", s.NoSession)...)
		return card
	}
	folder := ui.Text(ui.Plain, folderName(cmp.Or(s.session.Directory, s.Directory))).Cut(s.width - 23)
	card.Aside = ui.Join(ui.Text(ui.Current, shortID(s.SessionID)), dot, folder)
	if len(s.turns) == 0 && s.ReadAt.IsZero() {
		card.Add(ui.Text(ui.Dim, "Not read yet."))
		return card
	}
	if len(s.turns) == 0 {
		card.Add(ui.Text(ui.Dim, "No replies yet."))
		card.Add(s.windowLines()...)
		return card
	}
	latest := s.turns[len(s.turns)-1]
	card.Add(s.headline(latest)...)
	card.Add(s.contextLines(latest)...)
	card.Add(s.turnCharts(latest)...)
	card.Add(s.cacheLines(latest)...)
	card.Add(s.insightLines(s.sessionInsights(latest))...)
	return card
}

// timesAverage is 0 when there is no other session to compare with.
func (s *sheet) timesAverage() float64 {
	if average, sessions := s.History.AverageSession(s.Now, s.SessionID); sessions > 0 && !s.ReadAt.IsZero() {
		return s.session.Summary().USD / average
	}
	return 0
}

func (s *sheet) headline(latest usage.Turn) []ui.Line {
	sum, times := s.session.Summary(), s.timesAverage()
	tone := gradeFrom(ui.Plain, times, 1.5, 2, 3)
	items := []ui.Line{ui.Bold(tone, cost(sum.Totals))}
	if s.UnrecordedUSD > 0 {
		items = append(items, ui.Figure("", ui.Plain, "+"+humanize.USD(s.UnrecordedUSD), " in /cost"))
	}
	if rate, ok := hourlyRate(sum); ok {
		items = append(items, ui.Figure("", ui.Plain, derived(rate, sum.Totals), "/hr"))
	}
	items = append(items, ui.Text(ui.Plain, humanize.Plural(len(s.turns), "turn")))
	if times >= 0.5 {
		items = append(items, ui.Figure("", tone, fmt.Sprintf("%.1fx", times), " avg"))
	}
	return ui.Flow(s.width, dot, append(items, ui.Text(ui.Plain, s.Prices.Name(latest.Model)))...)
}

// medianTurn leaves out the secondary provider's turns, which are given no cost.
func (s *sheet) medianTurn() float64 {
	return usage.MedianUSD(slices.DeleteFunc(slices.Clone(s.turns), func(t usage.Turn) bool { return spend.IsSecondary(t.Model) }))
}

func (s *sheet) turnCharts(latest usage.Turn) []ui.Line {
	median := s.medianTurn()
	var contexts, costs []ui.Value
	for _, turn := range last(s.turns, s.chartWidth()) {
		size := ui.Value{Amount: float64(turn.Context), Tone: gradeFrom(ui.Neutral, s.fill(turn.Context), raisedFill, highFill)}
		price := ui.Value{Amount: turn.USD, Tone: gradeFrom(ui.Neutral, turn.USD/median, 2, 4)}
		if turn.Compacted {
			size.Tone, price.Tone = ui.Current, ui.Current
		}
		contexts, costs = append(contexts, size), append(costs, price)
	}
	latestTone := costs[len(costs)-1].Tone
	if latestTone == ui.Neutral {
		latestTone = ui.Plain
	}
	return []ui.Line{
		s.chartRow("growth", ui.Columns(contexts, 1, 1)[0], ui.Text(ui.Plain, growth(latest))),
		s.chartRow("$/turn", ui.Columns(costs, 1, 1)[0], ui.Text(latestTone, turnCost(latest))),
	}
}

func growth(turn usage.Turn) string {
	if turn.Growth < 0 {
		return humanize.Tokens(turn.Growth)
	}
	return "+" + humanize.Tokens(turn.Growth)
}

func (s *sheet) cacheHit() float64 {
	var recent usage.Call
	for _, turn := range last(s.turns, cacheTurns) {
		recent.Add(turn.Tokens)
	}
	return recent.CacheHit()
}

func (s *sheet) cacheLines(latest usage.Turn) []ui.Line {
	hit := s.cacheHit()
	tone := ui.Grade(1-hit, 0.105, 0.255) // from 90% and 75%, as rounded for the figure
	if len(s.turns) < fewestJudged {
		tone = ui.Neutral
	}
	lines := []ui.Line{s.chartRow("cache", ui.Gauge(s.chartWidth(), 1, hit, tone), ui.Text(tone, percent(hit)))}
	if _, compaction := s.session.LastReply(); compaction != nil {
		return append(lines, s.labelled("", ui.Text(ui.Dim, "the next turn writes it anew"))...)
	}
	if s.Cache.ExpiresAt.IsZero() {
		return lines
	}
	cold := "– (no price)"
	if write, _, ok := s.cacheCosts(latest.Call, s.Cache.Tokens, s.Cache.Lifetime); ok {
		cold = humanize.USD(write)
	}
	left, at := s.Cache.ExpiresAt.Sub(s.Now), clock(s.Cache.ExpiresAt, s.Now)
	if left <= 0 {
		return append(lines, s.labelled("", ui.Figure("", ui.Raised, "cold", " since "+at), ui.Figure("rewriting costs ", ui.Raised, cold, ""))...)
	}
	lifetime := "5m"
	if s.Cache.Lifetime.Hours() >= 1 {
		lifetime = "1h"
	}
	warm := ui.Figure(lifetime+" cache, ", ui.Normal, "warm", " to "+at)
	return append(lines, s.labelled("", warm, ui.Figure("then costs ", ui.Plain, cold, ""))...)
}

// sessionInsights are most pressing first.
func (s *sheet) sessionInsights(latest usage.Turn) (list insights) {
	context, median, times := s.context(latest), s.medianTurn(), s.timesAverage()
	mustRestart := s.RestartTokens > 0 && context >= s.RestartTokens
	list.addIf(mustRestart, ui.High, "Restart: every turn sends %s of context again. /clear, or /compact.", humanize.Tokens(context))
	if fill := s.fill(context); !mustRestart && s.Gateway.Context == nil {
		list.addIf(fill >= highFill, ui.High, "Context is wasteful: /compact now, or /clear for a new task.")
		list.addIf(fill >= raisedFill && fill < highFill, ui.Raised, "Context is getting dear: /compact at the next break.")
	}
	list.addIf(times >= 3, ui.Extreme, "This session is %.1fx your 7-day average.", times)

	var afterPause, dearest usage.Turn
	for _, turn := range last(s.turns, cacheTurns) {
		if turn.Reason == usage.AfterPause && turn.USD >= 2*median {
			afterPause = turn
		} else if turn.Number > 1 && !turn.Compacted && turn.USD > dearest.USD { // a compaction's price is expected
			dearest = turn
		}
	}
	list.addIf(afterPause.Number > 0, ui.Raised, "Turn %d cost %s: the cache expired in a %s pause.",
		afterPause.Number, turnCost(afterPause), humanize.Duration(afterPause.Pause))
	list.addIf(median > 0 && dearest.USD > 4*median, ui.Raised, "Turn %d cost %s, %.0fx the median.", dearest.Number, turnCost(dearest), dearest.USD/median)
	list.addIf(len(s.turns) >= fewestJudged && s.cacheHit() < 0.85, ui.Raised, "Only %s of recent input came from the cache.", percent(s.cacheHit()))
	if sent := s.Gateway.Context; sent != nil && sent.Tokens >= 100_000 {
		for _, part := range sent.Parts {
			list.addIf(2*part.Tokens >= sent.Tokens, ui.Raised, "%s: %s of the context.", part.Name, percent(float64(part.Tokens)/float64(sent.Tokens)))
		}
	}
	if turns, line := s.turnsLeft(context); turns > 0 {
		list.addIf(true, ui.Plain, "About %s until %s.", humanize.Plural(turns, "turn"), line)
	}
	list.addIf(len(s.turns) >= fewestJudged && median > 0, ui.Dim, "The median turn costs %s.", humanize.USD(median))
	return list
}
