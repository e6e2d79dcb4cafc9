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
	// cacheReplies is how many replies the cache gauge covers.
	cacheReplies = 20
	// fewestJudged is how many replies it takes for the first, which can hit no cache, to stop dominating.
	fewestJudged = 5
)

func (s *snapshot) sessionCard() ui.Card {
	card := ui.Card{Title: "This session"}
	if s.SessionID == "" {
		card.Add(ui.Wrap(s.width, ui.Dim, "", s.NoSession)...)
		return card
	}
	folder := ui.Text(ui.Plain, folderName(cmp.Or(s.session.Directory, s.Directory))).Cut(s.width - 23)
	card.Aside = ui.Join(ui.Text(ui.Current, shortID(s.SessionID)), dot, folder)
	if len(s.replies) == 0 && s.ReadAt.IsZero() {
		card.Add(ui.Text(ui.Dim, "Not read yet."))
		return card
	}
	if len(s.replies) == 0 {
		card.Add(ui.Text(ui.Dim, "No replies yet."))
		card.Add(s.windowLines()...)
		return card
	}
	latest := s.replies[len(s.replies)-1]
	card.Add(s.headline(latest)...)
	card.Add(s.contextLines(latest)...)
	card.Add(s.replyCharts(latest)...)
	card.Add(s.cacheLines(latest)...)
	card.Add(s.insightLines(s.sessionInsights(latest))...)
	return card
}

// timesAverage is 0 when there is no other session to compare with.
func (s *snapshot) timesAverage() float64 {
	if average, sessions := s.History.AverageSession(s.Now, s.SessionID); sessions > 0 && !s.ReadAt.IsZero() {
		return s.session.Summary().USD / average
	}
	return 0
}

func (s *snapshot) headline(latest usage.Turn) []ui.Line {
	sum, times := s.session.Summary(), s.timesAverage()
	tone := gradeFrom(ui.Plain, times, 1.5, 2, 3)
	items := []ui.Line{ui.Bold(tone, cost(sum.Totals))}
	if s.UnrecordedUSD > 0 {
		items = append(items, ui.Figure("", ui.Plain, "+"+humanize.USD(s.UnrecordedUSD), " in /cost"))
	}
	if rate, ok := hourlyRate(sum); ok {
		items = append(items, ui.Figure("", ui.Plain, derived(rate, sum.Totals), "/hr"))
	}
	items = append(items, ui.Text(ui.Plain, humanize.Plural(len(s.replies), "reply")))
	if times >= 0.5 {
		items = append(items, ui.Figure("", tone, fmt.Sprintf("%.1fx", times), " avg"))
	}
	return ui.Flow(s.width, dot, append(items, ui.Text(ui.Plain, s.Prices.Name(latest.Model)))...)
}

// medianReply leaves out the secondary provider's replies, which are given no cost.
func (s *snapshot) medianReply() float64 {
	return usage.MedianUSD(slices.DeleteFunc(slices.Clone(s.replies), func(t usage.Turn) bool { return spend.IsSecondary(t.Model) }))
}

func (s *snapshot) replyCharts(latest usage.Turn) []ui.Line {
	median := s.medianReply()
	var contexts, costs []ui.Value
	for _, reply := range last(s.replies, s.chartWidth()) {
		size := ui.Value{Amount: float64(reply.Context), Tone: gradeFrom(ui.Neutral, s.fill(reply.Context), raisedFill, highFill)}
		price := ui.Value{Amount: reply.USD, Tone: gradeFrom(ui.Neutral, reply.USD/median, 2, 4)}
		if reply.Compacted {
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
		s.chartRow("$/reply", ui.Columns(costs, 1, 1)[0], ui.Text(latestTone, replyCost(latest))),
	}
}

func growth(reply usage.Turn) string {
	if reply.Growth < 0 {
		return humanize.Tokens(reply.Growth)
	}
	return "+" + humanize.Tokens(reply.Growth)
}

func (s *snapshot) cacheHit() float64 {
	var recent usage.Call
	for _, reply := range last(s.replies, cacheReplies) {
		recent.Add(reply.Tokens)
	}
	return recent.CacheHit()
}

func (s *snapshot) cacheLines(latest usage.Turn) []ui.Line {
	hit := s.cacheHit()
	tone := ui.Grade(1-hit, 0.105, 0.255) // from 90% and 75%, as rounded for the figure
	if len(s.replies) < fewestJudged {
		tone = ui.Neutral
	}
	lines := []ui.Line{s.chartRow("cache", ui.Gauge(s.chartWidth(), 1, hit, tone), ui.Text(tone, percent(hit)))}
	if _, compaction := s.session.LastReply(); compaction != nil {
		return append(lines, s.labelled("", ui.Text(ui.Dim, "the next reply writes it anew"))...)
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
func (s *snapshot) sessionInsights(latest usage.Turn) (list insights) {
	context, median, times := s.context(latest), s.medianReply(), s.timesAverage()
	mustRestart := s.RestartTokens > 0 && context >= s.RestartTokens
	list.addIf(mustRestart, ui.High, "Restart: every reply sends %s of context again. /clear, or /compact.", humanize.Tokens(context))
	if fill := s.fill(context); !mustRestart && s.Gateway.Context == nil {
		list.addIf(fill >= highFill, ui.High, "Context is wasteful: /compact now, or /clear for a new task.")
		list.addIf(fill >= raisedFill && fill < highFill, ui.Raised, "Context is expensive: /compact at the next break.")
	}
	list.addIf(times >= 3, ui.Extreme, "This session is %.1fx your 7-day average.", times)

	var afterPause, costliest usage.Turn
	for _, reply := range last(s.replies, cacheReplies) {
		if reply.Reason == usage.AfterPause && reply.USD >= 2*median {
			afterPause = reply
		} else if reply.Number > 1 && !reply.Compacted && reply.USD > costliest.USD { // a compaction's price is expected
			costliest = reply
		}
	}
	list.addIf(afterPause.Number > 0, ui.Raised, "Reply %d cost %s: the cache expired in a %s pause.",
		afterPause.Number, replyCost(afterPause), humanize.Duration(afterPause.Pause))
	list.addIf(median > 0 && costliest.USD > 4*median, ui.Raised, "Reply %d cost %s, %.0fx the median.", costliest.Number, replyCost(costliest), costliest.USD/median)
	list.addIf(len(s.replies) >= fewestJudged && s.cacheHit() < 0.85, ui.Raised, "Only %s of recent input came from the cache.", percent(s.cacheHit()))
	if sent := s.Gateway.Context; sent != nil && sent.Tokens >= 100_000 {
		for _, part := range sent.Parts {
			list.addIf(2*part.Tokens >= sent.Tokens, ui.Raised, "%s: %s of the context.", part.Name, percent(float64(part.Tokens)/float64(sent.Tokens)))
		}
	}
	if replies, line := s.repliesLeft(context); replies > 0 {
		list.addIf(true, ui.Plain, "About %s until %s.", humanize.Plural(replies, "reply"), line)
	}
	list.addIf(len(s.replies) >= fewestJudged && median > 0, ui.Dim, "The median reply costs %s.", humanize.USD(median))
	return list
}
