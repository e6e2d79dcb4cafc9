package cards

import (
	"slices"
	"strconv"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const mostModels = 8

func (s *snapshot) todayCard() ui.Card {
	sum := s.today.Summary()
	card := ui.Card{Title: "Today", Aside: ui.Text(ui.Dim, humanize.Tokens(sum.Total())+" tokens")}
	card.Add(s.dayHeadline(sum)...)
	var byModel []ui.Line
	models := s.byModel(sum)
	for _, model := range first(models, mostModels) {
		byModel = append(byModel, ui.Figure(model.Model+" ", ui.Plain, cost(model.Totals), ""))
	}
	if more := len(models) - mostModels; more > 0 {
		byModel = append(byModel, ui.Text(ui.Dim, strconv.Itoa(more)+" more"))
	}
	card.Add(ui.Flow(s.width, dot, byModel...)...)
	card.Add(s.hourChart()...)
	card.Add(s.labelled("5h", s.blockFigures()...)...)
	pausesToday, pausesInMonth := s.pauseCosts()
	if pausesInMonth > 0 {
		card.Add(s.labelled("pauses", ui.Figure("", ui.Plain, humanize.USD(pausesToday), " today"), ui.Figure("", ui.Plain, humanize.USD(pausesInMonth), " in 30 days"))...)
	}
	card.Add(s.insightLines(s.todayInsights(sum, pausesToday))...)
	return card
}

// timesTypical sets today beside a typical day at this hour. It is 0 when there is no forecast.
func (s *snapshot) timesTypical() float64 {
	usd, whyNot := s.forecast.EndOfDay()
	if whyNot != "" {
		return 0
	}
	return usd / s.forecast.TypicalDay
}

func (s *snapshot) dayHeadline(sum usage.Summary) []ui.Line {
	tone := gradeFrom(ui.Plain, s.timesTypical(), 1.5, 2)
	spent := ui.Bold(tone, cost(sum.Totals))
	usd, whyNot := s.forecast.EndOfDay()
	if whyNot != "" {
		return append([]ui.Line{spent}, ui.Wrap(s.width, ui.Dim, "", "forecast – ("+string(whyNot)+")")...)
	}
	if limits := s.History.DayLimits(s.Now); limits.Warning > 0 && usd > limits.Warning {
		tone = ui.High
	}
	return ui.Flow(s.width, dot, spent, ui.Figure("heading for ", tone, derived(usd, sum.Totals), ""), ui.Figure("typical ", ui.Plain, humanize.USD(s.forecast.TypicalDay), ""))
}

func (s *snapshot) busiestHour() (hour int, usd float64) {
	usd = slices.Max(s.forecast.Hours[:])
	return slices.Index(s.forecast.Hours[:], usd), usd
}

func (s *snapshot) hourChart() []ui.Line {
	if s.forecast.DaysWorked == 0 {
		return nil
	}
	step := max(min(s.width/24, 3), 1)
	var hours []ui.Value
	var axis ui.Line
	for hour, usd := range s.forecast.Hours {
		tone := ui.Neutral
		if hour == s.Now.Hour() {
			tone = ui.Current
		} else if hour > s.Now.Hour() {
			tone = ui.Dim
		}
		hours = append(hours, ui.Value{Amount: usd, Tone: tone})
		if hour%6 == 0 {
			axis = ui.Join(axis, ui.Text(ui.Dim, strconv.Itoa(hour)).Left(6*step))
		}
	}
	_, peak := s.busiestHour()
	title := ui.Spread(24*step, ui.Text(ui.Dim, "typical day"), ui.Text(ui.Dim, "peak "+humanize.USD(peak)))
	return slices.Concat([]ui.Line{title}, ui.Columns(hours, step, 2), []ui.Line{axis})
}

// rateTone judges a rate by the busiest hour of a typical day.
func (s *snapshot) rateTone(usdPerHour float64) ui.Tone {
	if _, peak := s.busiestHour(); peak > 0 {
		return ui.Grade(usdPerHour/peak, 2, 4)
	}
	return ui.Plain
}

func (s *snapshot) blockFigures() []ui.Line {
	if s.block.End.IsZero() {
		return []ui.Line{ui.Text(ui.Dim, "no block is open")}
	}
	items := []ui.Line{
		ui.Text(ui.Plain, cost(s.block.Totals)),
		ui.Figure("", ui.Plain, humanize.Duration(s.block.End.Sub(s.Now)), " left, to "+clock(s.block.End, s.Now)),
	}
	if rate, ok := hourlyRate(s.block.Summary); ok {
		_, projected, _ := s.block.Projection(s.Now)
		tokens, _ := s.block.Rate()
		items = append(items,
			ui.Figure("", s.rateTone(rate), derived(rate, s.block.Totals), "/hr"),
			ui.Figure("", ui.Plain, humanize.Tokens(int64(tokens.TokensPerMinute)), " tokens/min"),
			ui.Figure("heading for ", ui.Plain, derived(projected, s.block.Totals), ""))
	}
	return items
}

// pauseCosts is what writing the cache again after pauses cost, over reading it.
func (s *snapshot) pauseCosts() (today, month float64) {
	todayStart := usage.DaysAgo(s.Now, 0)
	for _, session := range s.month {
		for _, reply := range session.Turns() {
			if reply.Reason != usage.AfterPause {
				continue
			}
			write, read, _ := s.cacheCosts(reply.Call, reply.Rewritten(), reply.CacheLifetime())
			if month += write - read; !reply.Time.Before(todayStart) {
				today += write - read
			}
		}
	}
	return today, month
}

func (s *snapshot) todayInsights(sum usage.Summary, pauses float64) (list insights) {
	times := s.timesTypical()
	list.addIf(times >= 1.5, ui.Grade(times, 1.5, 2), "A busy day: %.1fx what is typical by now.", times)
	list.addIf(times > 0 && times <= 0.5 && sum.Unpriced == 0, ui.Normal, "A quiet day: %s of what is typical by now.", percent(times))
	list.addIf(pauses > 0 && pauses >= sum.USD/10, ui.Raised, "Caches that expired in pauses are %s of today.", percent(pauses/sum.USD))
	rate, ok := hourlyRate(s.block.Summary)
	_, peak := s.busiestHour()
	list.addIf(ok && s.rateTone(rate) >= ui.Raised, s.rateTone(rate), "This block runs at %.1fx your busiest typical hour.", rate/peak)
	secondary := 0
	for _, model := range sum.Models {
		if spend.IsSecondary(model.Model) {
			secondary += model.Calls
		}
	}
	list.addIf(secondary > 0, ui.Raised, "Left out of the totals: %s to the secondary (*).", humanize.Plural(secondary, "request"))
	return list
}
