package litellm

import "time"

// The proxy does not say when a counter was last zeroed, and an edit of a budget's
// period moves the reset and keeps the spend. So a counter gets a forecast only if it
// fits its own period's ledger, where there is one.

// checkCounters sets the misfit of each counter whose ledger the caller can read.
func (f *facts) checkCounters(keys []*keyRow) {
	for _, key := range keys {
		if len(key.days) > 0 { // before those, it may have had a hash that nothing ties to it
			key.record.check(key.days, key.days[0].Date, f.now)
		}
	}
	f.user.check(f.days, f.first, f.now)
	if f.team != nil {
		f.team.check(f.teamDays, f.teamFirst, f.now)
	}
}

// check takes the counter's ledger, which is whole from first on.
func (c *counter) check(ledger []day, first date, now time.Time) {
	if len(ledger) == 0 || first > c.period.days(now).From {
		return
	}
	// The period can start within a day, so the ledger gives only bounds.
	var least, most float64
	for _, d := range ledger {
		if d.Date >= dateOf(c.period.start) {
			most += d.Total.Spend
		}
		if d.Date > dateOf(c.period.start) {
			least += d.Total.Spend
		}
	}
	switch {
	case wellAbove(c.spend, most):
		c.misfit = "this counter is well above the period's ledger, so it may hold earlier spend"
	case wellAbove(least, c.spend):
		c.misfit = "this counter is well below the period's ledger, so it may have been zeroed midway"
	}
}

// wellAbove allows far more than the few per cent by which counter and ledger always differ.
func wellAbove(a, b float64) bool { return a > 1.2*b+1 }
