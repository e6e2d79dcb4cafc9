package cards

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cloudcli-kit/cloudcli-kit/internal/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/burst"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/ui"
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
	if whole.Compactions > 0 && whole.Default.USD > 0 {
		card.Add(s.strategyLines()...)
	}
	if whole.OverflowRequests > 0 {
		card.Add(s.periodTable("Overflow", []string{"requests", "at Anthropic's price", "secondary charged", "net saving", "of all spend"}, func(p burst.Period) []ui.Line {
			net := p.OverflowListUSD - p.OverflowPaidUSD
			return []ui.Line{ui.Text(ui.Plain, strconv.Itoa(p.OverflowRequests)), amount(p.OverflowListUSD), amount(-p.OverflowPaidUSD), saving(net), s.shareOfSpend(net, p)}
		})...)
	}
	return card
}

func (s *sheet) compactionLines() []ui.Line {
	labels := []string{"compactions", "not sent again", "summaries", "cache rewrites", "net saving", "for each", "of all spend"}
	lines := s.periodTable("Compaction", labels, func(p burst.Period) []ui.Line {
		each := ui.Text(ui.Dim, "–")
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
	lines := s.periodTable("Context cost", labels, func(p burst.Period) []ui.Line {
		return []ui.Line{amount(p.Default.USD), amount(p.Fixed.USD), amount(p.Actual.USD), saving(p.Default.USD - p.Actual.USD)}
	})
	if track := savings.Track; track != nil {
		lines = append(lines, ui.Flow(s.width, dot,
			figure("since "+track.Since.In(s.Now.Location()).Format("2 Jan")+" predicted ", ui.Plain, humanize.USD(track.Planned.USD), ""),
			figure("cost ", ui.Plain, humanize.USD(track.Actual.USD), ""))...)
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
		return ui.Text(ui.Dim, "–")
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
