package litellm

import "time"

// The proxy does not say when a counter was last zeroed. Giving a key or a team
// a period, or editing the one that it has, moves the reset and keeps the spend.
// So before a counter is averaged over its period, it is held against the ledger.

const (
	doubtOlderSpend = "this counter is well above what the period's use explains, so it may hold earlier spend"
	doubtZeroed     = "this counter is well below the period's ledger, so it may have been zeroed midway"
	doubtEdited     = "this budget's period was changed, and the counter keeps its spend until the next reset"
	doubtMeaning    = "older proxies reset this duration every midnight, and nothing shows which kind this is"
)

// A history is the spend that went to one counter, by day, from first on.
type history struct {
	first date
	spend map[date]float64
}

func historyOf(days []day, first date) history {
	h := history{first, map[date]float64{}}
	for _, d := range days {
		h.spend[d.Date] += d.Total.Spend
	}
	return h
}

// since gives bounds, as start can fall within a day, and the proxy zeroes a counter some minutes after it.
func (h history) since(start time.Time) (least, most float64) {
	for on, spend := range h.spend {
		if on >= dateOf(start) {
			most += spend
		}
		if on.time().After(start) {
			least += spend
		}
	}
	return least, most
}

// wellAbove allows far more than the few per cent by which counter and ledger always differ.
func wellAbove(a, b float64) bool { return a > 1.2*b+1 }

func (c counter) auditable(now time.Time) bool { return c.period.reset.After(now) }

// audit settles an ambiguous period, and doubts a counter that does not fit its period's ledger.
func (c *counter) audit(h history, now time.Time) {
	if !c.auditable(now) || len(h.spend) == 0 || h.first > c.period.days(now).From {
		return
	}
	if c.period.ambiguous() {
		leastIfLong, _ := h.since(c.period.start)
		_, mostIfShort := h.since(c.period.laterStart)
		switch {
		case wellAbove(leastIfLong, c.spend):
			c.period = c.period.shorter()
		case wellAbove(c.spend, mostIfShort):
			c.period.laterStart = time.Time{}
		}
	}
	switch least, most := h.since(c.period.start); {
	case wellAbove(c.spend, most) && c.created.Before(c.period.start):
		c.doubt = doubtOlderSpend
	case wellAbove(least, c.spend):
		c.doubt = doubtZeroed
	}
}

// audit checks the caller's counters and the team's, and shortens the cycle if its budget proves to be daily.
func (f *facts) audit(keys []*keyRow) {
	var audited []keyRecord
	for _, key := range keys {
		if len(key.days) > 0 { // before those, it may have had a hash that nothing ties to it
			key.record.audit(historyOf(key.days, key.days[0].Date), f.now)
		}
		audited = append(audited, key.record)
	}
	f.user.audit(historyOf(f.days, f.first), f.now)
	switch {
	case f.team == nil:
	case f.teamGap == nil:
		f.team.audit(historyOf(f.teamDays, f.teamFirst), f.now)
	case f.team.auditable(f.now):
		f.team.doubt = f.teamDoubt(keys)
	}
	if f.cycle.ambiguous() {
		f.chooseCycle(audited)
	}
}
