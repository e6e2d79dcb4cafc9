package cards

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/burst"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func (s *sheet) savingsCard() ui.Card {
	card := ui.Card{Title: "Burst savings"}
	if s.Burst == nil || len(s.Burst.Savings.Periods) == 0 {
		return card
	}
	whole := s.Burst.Savings.Periods[0]
	if whole.Compactions > 0 {
		card.Add(s.compactionLines()...)
	}
	if whole.Compactions > 0 && whole.DefaultUSD > 0 {
		card.Add(s.strategyLines()...)
	}
	if whole.OverflowRequests > 0 {
		card.Add(s.overflowLines(whole)...)
	}
	return card
}

func (s *sheet) compactionLines() []ui.Line {
	labels := []string{"compactions", "not sent again", "summaries", "cache rewrites", "net saving", "for each", "of all spend"}
	lines := s.periodTable("Compaction", labels, func(p burst.Period) []ui.Line {
		each := unknown
		if p.Compactions > 0 {
			each = amount(p.NetUSD / float64(p.Compactions))
		}
		return []ui.Line{
			ui.Text(ui.Plain, strconv.Itoa(p.Compactions)), amount(p.NotResentUSD), amount(-p.SummaryUSD), amount(-p.RewriteUSD),
			saving(p.NetUSD), each, s.shareOfSpend(p.NetUSD, p),
		}
	})
	savings := s.Burst.Savings
	items := []ui.Line{figure("", ui.Plain, humanize.Tokens(savings.TokensNotResent), " tokens saved")}
	if savings.LargestBefore > 0 {
		items = append(items, figure("largest drop ", ui.Plain, humanize.Tokens(savings.LargestBefore)+" → "+humanize.Tokens(savings.LargestAfter), ""))
	}
	if net, ok := savings.NetBySession[s.SessionID]; ok {
		items = append(items, figure("this session ", ui.Current, humanize.USD(net), ""))
	}
	return append(lines, ui.Flow(s.width, dot, items...)...)
}

func (s *sheet) strategyLines() []ui.Line {
	savings := s.Burst.Savings
	labels := []string{"Claude Code alone", "fixed at " + humanize.Tokens(savings.FixedAt), "Burst", "saving"}
	column := func(c burst.Strategies) []ui.Line {
		return []ui.Line{amount(c.DefaultUSD), amount(c.FixedUSD), amount(c.ActualUSD), saving(c.DefaultUSD - c.ActualUSD)}
	}
	lines := s.periodTable("Context cost", labels, func(p burst.Period) []ui.Line { return column(p.Strategies) })
	if track := savings.Track; track != nil {
		rows := [][]ui.Line{{ui.Bold(ui.Plain, "Since "+track.Since.In(s.Now.Location()).Format("2 Jan")), nil}}
		for i, cell := range column(track.Strategies) {
			rows = append(rows, []ui.Line{ui.Text(ui.Dim, labels[i]), cell})
		}
		rows = append(rows, []ui.Line{ui.Text(ui.Dim, "Burst, as predicted"), amount(track.PlannedUSD)})
		lines = append(lines, ui.Table(s.width, 0, rows)...)
	}
	return lines
}

func (s *sheet) overflowLines(whole burst.Period) []ui.Line {
	unpriced := s.Burst.Savings.UnpricedOverflow
	lines := s.periodTable("Overflow", []string{"requests", "at Anthropic's price", "secondary charged", "net saving", "of all spend"}, func(p burst.Period) []ui.Line {
		requests, net := ui.Text(ui.Plain, strconv.Itoa(p.OverflowRequests)), p.OverflowListUSD-p.OverflowPaidUSD
		if unpriced > 0 && p.OverflowRequests > 0 && p.OverflowListUSD == 0 {
			return []ui.Line{requests, unknown, unknown, unknown, unknown}
		}
		return []ui.Line{requests, amount(p.OverflowListUSD), amount(-p.OverflowPaidUSD), saving(net), s.shareOfSpend(net, p)}
	})
	if unpriced > 0 {
		lines = append(lines, ui.Wrap(s.width, ui.Dim, "", fmt.Sprintf("Burst has no price for %d of the %d.", unpriced, whole.OverflowRequests))...)
	}
	return lines
}

// periodTable has a row for each label and a column for each of Burst's periods.
func (s *sheet) periodTable(title string, labels []string, column func(burst.Period) []ui.Line) []ui.Line {
	rows := [][]ui.Line{{ui.Bold(ui.Plain, title)}}
	for _, label := range labels {
		rows = append(rows, []ui.Line{ui.Text(ui.Dim, label)})
	}
	for _, period := range s.Burst.Savings.Periods {
		for i, cell := range slices.Insert(column(period), 0, ui.Text(ui.Dim, fmt.Sprintf("%d days", period.Days))) {
			rows[i] = append(rows[i], cell.Right(max(cell.Width(), 8)))
		}
	}
	return ui.Table(s.width, 0, rows)
}

func (s *sheet) shareOfSpend(usd float64, p burst.Period) ui.Line {
	spent := s.since(usage.DaysAgo(s.Now, p.Days-1)).Summary().USD
	if spent == 0 || p.Days > HistoryDays {
		return unknown
	}
	return ui.Text(ui.Plain, percent(usd/spent))
}

func amount(usd float64) ui.Line { return ui.Text(ui.Plain, humanize.USD(usd)) }

func saving(usd float64) ui.Line {
	if usd < 0 {
		return ui.Text(ui.High, humanize.USD(usd))
	}
	return ui.Text(ui.Normal, humanize.USD(usd))
}
