package litellm

import (
	"slices"
	"time"
)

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
	case !f.team.auditable(f.now) || !f.team.created.Before(f.team.period.start):
	case f.teamEdited:
		f.team.doubt = doubtEdited
	case f.teamOutrunsItsKeys():
		f.team.doubt = doubtOlderSpend
	}
	if f.cycle.ambiguous() {
		f.chooseCycle(audited)
	}
}

// teamOutrunsItsKeys stands in for the team's ledger, which most members may not read. The
// caller's own ledger and the other members' counters bound the period's spend, but for
// keys that were deleted. So it allows much for those, and any sign of one ends the check.
func (f *facts) teamOutrunsItsKeys() bool {
	start := f.team.period.start
	_, most := historyOf(f.days, f.first).since(start)
	hasKey := map[string]bool{}
	for _, key := range f.team.keys {
		if hasKey[key.userID] = true; key.userID == f.key.userID {
			continue
		}
		missesSome := key.duration != "" && (!key.period.known() || key.period.shorter().start.After(start))
		if missesSome || key.created.After(start) {
			return false
		}
		most += key.spend
	}
	keyless := slices.ContainsFunc(f.team.members, func(member memberRecord) bool { return !hasKey[member.id] })
	return f.key.userID != "" && len(f.days) > 0 && !keyless && wellAbove(f.team.spend, 1.5*most)
}

// A sighting is a team's counter when its present reset was first seen.
type sighting struct {
	ID     string
	Reset  time.Time
	Spend  float64
	Edited bool
}

// next tells an edit from a reset: the last reset was not due, and the spend did not fall.
func (last sighting) next(team *teamRecord, now time.Time) sighting {
	const clockSkew = time.Hour
	notDue := last.Reset.IsZero() || last.Reset.After(now.Add(clockSkew))
	return sighting{team.id, team.period.reset, team.spend, last.ID == team.id && notDue && team.spend >= last.Spend}
}
