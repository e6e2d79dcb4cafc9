package cards

import (
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func (s *snapshot) savingsCard() ui.Card {
	card := ui.Card{Title: s.Gateway.Name + " savings"}
	for _, table := range s.Gateway.Savings {
		rows := table.Rows
		if len(table.Net) > 0 {
			shares := []ui.Line{ui.Text(ui.Dim, "of all spend")}
			for _, net := range table.Net {
				shares = append(shares, s.shareOfSpend(net.USD, net.Days))
			}
			rows = append(slices.Clip(rows), shares)
		}
		card.Add(ui.Table(s.width, 0, rows)...)
		card.Add(ui.Flow(s.width, dot, table.Facts...)...)
		card.Add(ui.Wrap(s.width, ui.Dim, "", table.Note)...)
	}
	return card
}

func (s *snapshot) shareOfSpend(usd float64, days int) ui.Line {
	spent := s.since(usage.DaysAgo(s.Now, days-1)).Summary().USD
	if spent == 0 || days > HistoryDays {
		return ui.Unknown
	}
	return ui.Text(ui.Plain, percent(usd/spent))
}
