package ledger

import (
	"cmp"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/table"
)

// A member is a call of some family, in the session that has it.
type member struct {
	*transcript.Call
	session *draft
}

func familyKey(c *transcript.Call) uint64 { return keyOf(familyRow, stir(c.Family())) }

// settle decides which calls count, in each family that has changed and has several. It takes the rows of
// the sessions and families that have changed, each in order, and gives the sessions' with those that it changes.
func (x *index) settle(changed, families []table.Row) []table.Row {
	byKey := func(row table.Row, key uint64) int { return cmp.Compare(row.Key, key) }
	var m merger
	drafts := map[uint64]*draft{}
	draftOf := func(key uint64) *draft {
		if drafts[key] == nil {
			stored, _ := x.Get(key)
			value := stored.Value()
			if i, ok := slices.BinarySearchFunc(changed, key, byKey); ok {
				value = changed[i].Value
			}
			drafts[key] = new(draft)
			drafts[key].open(&m.Memory, key, value)
		}
		return drafts[key]
	}

	var sessions []uint64
	var members []member
	for i := 0; i < len(families); {
		key := families[i].Key
		for sessions = x.Members(sessions[:0], key); i < len(families) && families[i].Key == key; i++ {
			sessions = append(sessions, families[i].Tag)
		}
		if len(sessions) == 1 {
			continue
		}
		slices.Sort(sessions)
		members = members[:0]
		for _, session := range slices.Compact(sessions) {
			d := draftOf(session)
			for _, at := range d.family(key) {
				members = append(members, member{&d.Calls[at], d})
			}
		}
		settleFamily(members)
	}

	var others []table.Row
	for key, d := range drafts {
		if i, ok := slices.BinarySearchFunc(changed, key, byKey); ok && d.changed {
			changed[i] = m.encode(d)
		} else if d.changed {
			others = append(others, m.encode(d))
		}
	}
	if len(others) > 0 {
		return table.Sorted(changed, others)
	}
	return changed
}

// family is the places in Calls of those with a family's key.
func (d *draft) family(key uint64) []int {
	if d.families == nil {
		d.families = make(map[uint64][]int, len(d.Calls))
		for i := range d.Calls {
			key := familyKey(&d.Calls[i])
			d.families[key] = append(d.families[key], i)
		}
	}
	return d.families[key]
}

func settleFamily(members []member) {
	slices.SortFunc(members, func(a, b member) int { return cmp.Or(cmp.Compare(a.ID, b.ID), a.compareClaim(b)) })
	var owners []member
	var calls []*transcript.Call
	for _, m := range members {
		if last := len(owners) - 1; last >= 0 && owners[last].ID == m.ID {
			owners[last].session.changed = owners[last].Merge(m.Call) || owners[last].session.changed
			m.session.setStanding(m.ID, countsElsewhere)
		} else {
			owners, calls = append(owners, m), append(calls, m.Call)
		}
	}
	standings := make([]standing, len(owners))
	for _, twin := range transcript.Twins(calls) {
		switch counted, repeat := owners[twin.Counted], owners[twin.Repeat]; {
		case counted.session == repeat.session || !counted.Time.Equal(repeat.Time):
			standings[twin.Repeat] = countsAsTwin
		case counted.Tokens == repeat.Tokens && counted.Source == repeat.Source && repeat.compareClaim(counted) < 0:
			standings[twin.Counted] = countsElsewhere
		default:
			standings[twin.Repeat] = countsElsewhere
		}
	}
	for i, m := range owners {
		m.session.setStanding(m.ID, standings[i])
	}
}

// compareClaim puts first the session that owns a call which both have. Not every fork names
// its origin, and any fixed choice keeps the totals right.
func (m member) compareClaim(other member) int {
	switch {
	case m.Copied == other.Copied:
		return cmp.Compare(m.session.ID, other.session.ID)
	case m.Copied:
		return 1
	}
	return -1
}

func (d *draft) setStanding(id uint64, to standing) {
	if d.standings[id] == to {
		return
	}
	if d.standings == nil {
		d.standings = map[uint64]standing{}
	}
	d.standings[id], d.changed = to, true
}
