package ledger

import (
	"cmp"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
)

// An owner says which session holds a call.
type owner struct{ call, session uint64 }

// encode encodes changed sessions and new owners into their shards, on every core.
// It reads the shards beforehand, as a transaction is for one goroutine at a time.
func (s *storedRoot) encode(sessions *[shardCount][]keyedEntry, owners *[shardCount][]owner) {
	for number := range shardCount {
		if len(owners[number]) > 0 {
			s.owners.get(byte(number))
		}
		if len(sessions[number]) > 0 {
			s.sessions.get(byte(number))
		}
	}
	type scratch struct {
		encoder
		table []byte
	}
	err := parallel.Each(shardCount, 8, func(memory *scratch, i int) error {
		return catchDamage(func() error {
			number, merged := byte(i), shard{table: memory.table[:0]}
			if len(owners[i]) > 0 {
				mergeOwners(&merged, s.owners.get(number), owners[i])
				s.owners.set(number, merged)
			}
			if merged.table = merged.table[:0]; len(sessions[i]) > 0 {
				mergeSessions(&merged, s.sessions.get(number), sessions[i], &memory.encoder)
				s.sessions.set(number, merged)
			}
			memory.table = merged.table
			return nil
		})
	})
	mustHold(err == nil, "a stored session cannot be read")
}

func mergeOwners(into *shard, old shard, placed []owner) {
	slices.SortStableFunc(placed, func(a, b owner) int { return cmp.Compare(a.call, b.call) })
	merge(old, placed, func(o owner) uint64 { return o.call },
		func(row int) { into.addRow(old.at(row, keyColumn), old.at(row, ownerColumn)) },
		func(o owner) { into.addRow(o.call, o.session) })
}

func mergeSessions(into *shard, old shard, changed []keyedEntry, e *encoder) {
	slices.SortFunc(changed, func(a, b keyedEntry) int { return cmp.Compare(a.key, b.key) })
	e.data = e.data[:0]
	merge(old, changed, func(c keyedEntry) uint64 { return c.key },
		func(row int) {
			e.data = append(e.data, sessionAt(old, row).value...)
			into.addRow(old.at(row, keyColumn), old.at(row, lastColumn), uint64(len(e.data)))
		},
		func(c keyedEntry) {
			c.sort()
			e.session(&c.Session)
			into.addRow(c.key, lastActivity(&c.Session), uint64(len(e.data)))
		})
	into.data = e.data
}
