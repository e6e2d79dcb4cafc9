package ledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"sort"

	bolt "go.etcd.io/bbolt"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A book is the ledger of one projects directory while it is added to: its shelf,
// and the sessions that have been taken from there or are new.
type book struct {
	shelf    *shelf
	sessions map[uint64]*entry
	calls    map[uint64]slot // of the entries that are indexed

	// What has to go back on the shelf, by shard.
	changed [shardCount][]keyedEntry
	placed  [shardCount][]owner // calls that are new, or have a new owner
}

func keyOf(sessionID string) uint64 {
	sum := sha256.Sum256(append(make([]byte, 0, 64), sessionID...)) // a usual id then stays on the stack
	return binary.BigEndian.Uint64(sum[:])
}

type entry struct {
	transcript.Session
	key              uint64
	changed, indexed bool
}

// A keyedEntry can be sorted without a look at the entry, which is far away in memory.
type keyedEntry struct {
	key uint64
	*entry
}

// A slot is where a call is.
type slot struct {
	entry *entry
	index int
}

// newBook takes nil if nothing is stored.
func newBook(bucket *bolt.Bucket) *book {
	return &book{shelf: openShelf(bucket), sessions: map[uint64]*entry{}, calls: map[uint64]slot{}}
}

// expect spares an empty book the growing of its maps.
func (b *book) expect(files int, bytes int64) {
	const bytesPerCall = 32 << 10 // at most, in a usual transcript
	if len(b.sessions) == 0 {
		b.sessions, b.calls = make(map[uint64]*entry, files), make(map[uint64]slot, max(files, int(min(bytes/bytesPerCall, 1<<20))))
	}
}

// close puts the changes on the shelf, which is right without being saved, and lets go of the sessions.
func (b *book) close() *shelf {
	b.shelf.shelve(&b.changed, &b.placed)
	*b = book{shelf: b.shelf}
	return b.shelf
}

func (b *book) touch(e *entry) {
	if !e.changed {
		e.changed = true
		b.changed[shardOf(e.key)] = append(b.changed[shardOf(e.key)], keyedEntry{e.key, e})
	}
}

// add merges sessions into the book, and returns how many of their calls were new.
func (b *book) add(sessions []transcript.Session) (added int) {
	for _, s := range sessions {
		s.Calls = slices.Clone(s.Calls)
		added += b.adopt([]transcript.Session{s})
	}
	return added
}

// adopt is add for sessions whose Calls the book may keep and overwrite.
func (b *book) adopt(sessions []transcript.Session) (added int) {
	for i := range sessions {
		found := &sessions[i]
		key := keyOf(found.ID)
		e := b.entry(key)
		if e == nil {
			e = &entry{Session: transcript.Session{ID: found.ID}, key: key, indexed: true}
			b.sessions[key] = e
		}
		if e.MergeFacts(found) {
			b.touch(e)
		}
		if len(e.Calls) == 0 {
			e.Calls = found.Calls[:0]
		}
		e.Calls = slices.Grow(e.Calls, len(found.Calls))
		for j := range found.Calls {
			if b.addCall(e, &found.Calls[j]) {
				added++
			}
		}
	}
	return added
}

func (b *book) addCall(e *entry, call *transcript.Call) (isNew bool) {
	at, known := b.find(call.ID)
	if !known {
		b.put(e, call)
		return true
	}
	held := &at.entry.Calls[at.index]
	if held.Merge(call) {
		b.touch(at.entry)
	}
	if e == at.entry {
		return false
	}
	// Forks made by older versions do not name their origin. Any fixed choice of owner keeps the
	// totals right, provided that the other's own total, which has the call too, adds nothing.
	other := e
	if e.ID < at.entry.ID {
		other = at.entry
		b.put(e, held)
		b.remove(at)
	}
	if !other.Forked {
		other.Forked = true
		b.touch(other)
	}
	return false
}

func (b *book) put(e *entry, call *transcript.Call) {
	b.calls[call.ID] = slot{e, len(e.Calls)}
	b.placed[shardOf(call.ID)] = append(b.placed[shardOf(call.ID)], owner{call.ID, e.key})
	e.Calls = append(e.Calls, *call)
	b.touch(e)
}

func (b *book) remove(at slot) {
	e, last := at.entry, len(at.entry.Calls)-1
	if at.index != last {
		e.Calls[at.index] = e.Calls[last]
		b.calls[e.Calls[last].ID] = at
	}
	e.Calls = e.Calls[:last]
	b.touch(e)
}

func (b *book) find(id uint64) (slot, bool) {
	if at, ok := b.calls[id]; ok {
		return at, true
	}
	key, ok := b.shelf.owner(id)
	if !ok {
		return slot{}, false
	}
	if e := b.entry(key); e != nil && !e.indexed {
		for i := range e.Calls {
			b.calls[e.Calls[i].ID] = slot{e, i}
		}
		e.indexed = true
	}
	at, ok := b.calls[id]
	mustHold(ok, "a call is missing from its session")
	return at, true
}

// entry is nil for a session that the book does not have.
func (b *book) entry(key uint64) *entry {
	e := b.sessions[key]
	if e == nil {
		if stored, ok := b.shelf.session(key); ok {
			e = &entry{key: key}
			new(decoder).session(stored.value, &e.Session)
			b.sessions[key] = e
		}
	}
	return e
}

func (e *entry) sort() {
	if len(e.Calls) > 1 {
		sort.Sort(byTime(e.Calls))
	}
}

// byTime is for sort.Sort, as slices.SortFunc would copy two calls for each comparison.
type byTime []transcript.Call

func (c byTime) Len() int      { return len(c) }
func (c byTime) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c byTime) Less(i, j int) bool {
	return cmp.Or(c[i].Time.Compare(c[j].Time), cmp.Compare(c[i].ID, c[j].ID)) < 0
}
