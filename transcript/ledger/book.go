package ledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A book is the ledger of one projects directory: the part that has been loaded
// from its shelf, with the changes made since. It is right without being saved.
type book struct {
	shelf    *shelf // nil if nothing is stored
	sessions map[sessionKey]*entry
	calls    map[uint64]slot // of the entries that are indexed

	// What has to be saved, besides the entries that have changed.
	placed   [256][]owner // by shard: calls that are new, or have a new owner
	cursors  []fileCursor // by name
	gone     []string     // files
	listings *listings
}

type sessionKey uint64

func keyOf(sessionID string) sessionKey {
	sum := sha256.Sum256([]byte(sessionID))
	return sessionKey(binary.BigEndian.Uint64(sum[:]))
}

type entry struct {
	transcript.Session
	key                       sessionKey
	stored, changed, unsorted bool
	indexed                   bool
}

// A slot is where a call is.
type slot struct {
	entry *entry
	index int
}

func newBook(s *shelf) *book {
	return &book{shelf: s, sessions: map[sessionKey]*entry{}, calls: map[uint64]slot{}}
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
			e.changed = true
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
		at.entry.changed, at.entry.unsorted = true, true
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
		other.Forked, other.changed = true, true
	}
	return false
}

func (b *book) put(e *entry, call *transcript.Call) {
	b.calls[call.ID] = slot{e, len(e.Calls)}
	b.placed[shardOf(call.ID)] = append(b.placed[shardOf(call.ID)], owner{call.ID, e.key})
	e.Calls, e.changed, e.unsorted = append(e.Calls, *call), true, true
}

func (b *book) remove(at slot) {
	e, last := at.entry, len(at.entry.Calls)-1
	if at.index != last {
		e.Calls[at.index] = e.Calls[last]
		b.calls[e.Calls[last].ID] = at
	}
	e.Calls, e.changed, e.unsorted = e.Calls[:last], true, true
}

func (b *book) find(id uint64) (slot, bool) {
	if at, ok := b.calls[id]; ok || b.shelf == nil {
		return at, ok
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
func (b *book) entry(key sessionKey) *entry {
	e := b.sessions[key]
	if e == nil && b.shelf != nil {
		if value := b.shelf.session(key); value != nil {
			e = &entry{Session: decodeSession(value, nil), key: key, stored: true}
			b.sessions[key] = e
		}
	}
	return e
}

func (e *entry) sort() {
	if !e.unsorted {
		return
	}
	sort.Sort(byTime(e.Calls))
	e.unsorted = false
}

// byTime is for sort.Sort, as slices.SortFunc would copy two calls for each comparison.
type byTime []transcript.Call

func (c byTime) Len() int      { return len(c) }
func (c byTime) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c byTime) Less(i, j int) bool {
	return cmp.Or(c[i].Time.Compare(c[j].Time), cmp.Compare(c[i].ID, c[j].ID)) < 0
}

func (b *book) changed() bool {
	for _, e := range b.sessions {
		if e.changed {
			return true
		}
	}
	return len(b.cursors)+len(b.gone) > 0 || b.listings != nil
}
