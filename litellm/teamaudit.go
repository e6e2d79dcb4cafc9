package litellm

import (
	"math"
	"slices"
	"time"
)

// Most members may not read the team's ledger, and every request moves the team's updated_at.
// What is left to hold its counter against is the caller's ledger, the keys' counters and the last report.

// teamDoubt says why the team's counter may not have begun with its period, if anything shows that.
func (f *facts) teamDoubt(keys []*keyRow) string {
	start := f.team.period.start
	var inTeam []day
	for _, key := range keys {
		if key.record.teamID == f.teamID {
			inTeam = append(inTeam, key.days...)
		}
	}
	least, _ := historyOf(inTeam, f.first).since(start)
	_, most := historyOf(f.days, f.first).since(start)
	share, slack := f.ownShare()

	isOlder := f.team.created.Before(start)
	hasLedger := f.key.userID != "" && len(f.days) > 0
	switch {
	case isOlder && f.teamEdited:
		return doubtEdited
	case isOlder && hasLedger && (wellAbove(share, most) && share-most > slack || f.teamOutrunsItsKeys(most)):
		return doubtOlderSpend
	case f.team.period.ambiguous():
		return "" // by its shorter meaning, a low counter is sound
	case hasLedger && wellAbove(least, share) && least-share > slack, wellAbove(least+f.othersAtLeast(), f.team.spend):
		return doubtZeroed
	}
	return ""
}

// ownShare is the caller's part of the team's counter. Each request adds the same amount to its key and its team,
// so a team's counter that is the sum of its keys' began when they did. The further it is from that sum, the more
// slack the share has, until it tells nothing.
func (f *facts) ownShare() (share, slack float64) {
	rest := f.team.spend
	for _, key := range f.team.keys {
		if rest -= key.spend; key.userID == f.key.userID {
			share += key.spend
		}
	}
	if math.Abs(rest) > f.team.spend/100 {
		return 0, math.Inf(1)
	}
	return share, 20 * math.Abs(rest)
}

// othersAtLeast adds up the other members' counters that lie wholly within the team's period.
func (f *facts) othersAtLeast() (spend float64) {
	start := f.team.period.start
	for _, key := range f.team.keys {
		if key.userID != f.key.userID && (key.created.After(start) || !key.period.start.Before(start)) {
			spend += key.spend
		}
	}
	return spend
}

// teamOutrunsItsKeys takes the most that the caller has spent in the period. That and the other members' counters
// bound the team's spend, but for keys that were deleted. So it allows much for those, and any sign of one ends the check.
func (f *facts) teamOutrunsItsKeys(most float64) bool {
	start := f.team.period.start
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
	return !keyless && wellAbove(f.team.spend, 1.5*most)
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
