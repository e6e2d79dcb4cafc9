package burst

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

// fewestTracked is how many requests the check of the replay needs to mean anything.
const fewestTracked = 200

// Savings are Burst's own figures for what it saved, across all sessions.
type Savings struct {
	// Periods are Burst's window and, where that is longer, the last 7 days.
	Periods                     []Period
	TokensNotResent             int64
	LargestBefore, LargestAfter int64
	NetBySession                map[string]float64
	WarnAtPercent               float64
	FixedAt                     int64 // where the fixed strategy compacts
	UnpricedOverflow            int   // requests of the whole window that its amounts leave out
	Track                       *Track
}

// A Period is the savings of the last Days days.
type Period struct {
	Days int

	Compactions                                  int
	NotResentUSD, SummaryUSD, RewriteUSD, NetUSD float64

	OverflowRequests                 int
	OverflowListUSD, OverflowPaidUSD float64

	Strategies
}

// Strategies are the context cost of the same requests: under Claude Code alone, under one fixed limit, and as they were.
type Strategies struct{ DefaultUSD, FixedUSD, ActualUSD float64 }

// A Track sets what the replay predicted beside what happened.
type Track struct {
	Since      time.Time
	PlannedUSD float64
	Strategies
}

func readSavings(state gjson.Result, now time.Time) Savings {
	figures := state.Get("context")
	days := cmp.Or(int(figures.Get("window_days").Int()), 7)
	compaction, overflow, strategies := figures.Get("compaction_stats"), figures.Get("overflow_stats"), figures.Get("compaction_strategies")
	savings := Savings{
		Periods:         []Period{{Days: days}},
		TokensNotResent: compaction.Get("tokens_not_resent").Int(),
		LargestBefore:   compaction.Get("largest_before").Int(),
		LargestAfter:    compaction.Get("largest_after").Int(),
		NetBySession:    map[string]float64{},
		WarnAtPercent:   figures.Get("compaction.warn_at_percent").Float(),
		FixedAt:         strategies.Get("fixed_at").Int(),
	}
	savings.Periods[0].add(compaction, overflow, strategies)
	if days > 7 && compaction.Get("daily").IsArray() {
		week := Period{Days: 7}
		for back := range week.Days {
			day := fmt.Sprintf(`daily.#(date==%q)`, now.AddDate(0, 0, -back).Format(time.DateOnly))
			week.add(compaction.Get(day), overflow.Get(day), strategies.Get(day))
		}
		savings.Periods = append(savings.Periods, week)
	}
	for _, session := range compaction.Get("sessions").Array() { // one for each session and model
		savings.NetBySession[session.Get("session").String()] += session.Get("net_usd").Float()
	}
	if track := strategies.Get("track"); track.Get("requests").Int() >= fewestTracked {
		savings.Track = &Track{Since: track.Get("since").Time(), PlannedUSD: track.Get("planned.usd").Float()}
		savings.Track.Strategies.add(track)
	}
	if priced := overflow.Get("priced"); priced.Exists() {
		savings.UnpricedOverflow = int(overflow.Get("requests").Int() - priced.Int())
	}
	return savings
}

func (p *Period) add(compaction, overflow, strategies gjson.Result) {
	p.Compactions += int(compaction.Get("compactions").Int())
	p.NotResentUSD += compaction.Get("saved_usd").Float()
	p.SummaryUSD += compaction.Get("summary_usd").Float()
	p.RewriteUSD += compaction.Get("rewrite_usd").Float()
	p.NetUSD += compaction.Get("net_usd").Float()
	p.OverflowRequests += int(overflow.Get("requests").Int())
	p.OverflowListUSD += overflow.Get("list_usd").Float()
	p.OverflowPaidUSD += overflow.Get("paid_usd").Float()
	p.Strategies.add(strategies)
}

func (s *Strategies) add(costs gjson.Result) {
	s.DefaultUSD += costs.Get("default.usd").Float()
	s.FixedUSD += costs.Get("fixed.usd").Float()
	s.ActualUSD += costs.Get("actual.usd").Float()
}
