package burst

import (
	"cmp"
	"context"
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
	Track                       *Track
}

// A Period is the savings of the last Days days.
type Period struct {
	Days int

	Compactions                                  int
	NotResentUSD, SummaryUSD, RewriteUSD, NetUSD float64

	OverflowRequests                 int
	OverflowListUSD, OverflowPaidUSD float64

	// The same requests replayed under Claude Code alone, under one fixed limit, and as they were.
	Default, Fixed, Actual Strategy
}

// A Strategy is the context cost of one way of compacting.
type Strategy struct {
	Compactions int
	USD         float64
}

// A Track sets what the replay predicted beside what happened.
type Track struct {
	Since           time.Time
	Planned, Actual Strategy
}

func (d *Dashboard) readSavings(ctx context.Context, base string, now time.Time) Savings {
	state, err := d.get(ctx, base+"/api/state")
	if err != nil {
		return d.savings
	}
	figures := state.Get("context")
	days := cmp.Or(int(figures.Get("window_days").Int()), 7)
	// Burst's public source gives the comparison's shape but not where it is served.
	strategies := objectWith("default_at", state)
	if !strategies.Exists() {
		reply, _ := d.get(ctx, fmt.Sprintf("%s/api/strategies?days=%d", base, days))
		strategies = objectWith("default_at", reply)
	}
	compaction, overflow := figures.Get("compaction_stats"), figures.Get("overflow_stats")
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
		savings.Track = &Track{Since: track.Get("since").Time()}
		savings.Track.Planned.add(track.Get("planned"))
		savings.Track.Actual.add(track.Get("actual"))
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
	p.Default.add(strategies.Get("default"))
	p.Fixed.add(strategies.Get("fixed"))
	p.Actual.add(strategies.Get("actual"))
}

func (s *Strategy) add(cost gjson.Result) {
	s.Compactions += int(cost.Get("compactions").Int())
	s.USD += cost.Get("usd").Float()
}

// objectWith finds the first object, at any depth, that has key.
func objectWith(key string, in gjson.Result) (found gjson.Result) {
	if !in.IsObject() {
		return found
	}
	if in.Get(key).Exists() {
		return in
	}
	in.ForEach(func(_, child gjson.Result) bool {
		found = objectWith(key, child)
		return !found.Exists()
	})
	return found
}
