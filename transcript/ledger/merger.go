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

// A merger adds to the ledger of one projects directory. It holds what is stored,
// and the sessions that have been decoded from there or are new.
type merger struct {
	stored   *storedRoot
	sessions map[uint64]*entry
	calls    map[uint64]slot // of the entries that are indexed

	// What has to be stored again, by shard.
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

// newMerger takes nil if nothing is stored.
func newMerger(bucket *bolt.Bucket) *merger {
	return &merger{stored: openRoot(bucket), sessions: map[uint64]*entry{}, calls: map[uint64]slot{}}
}

// expect spares an empty merger the growing of its maps.
func (m *merger) expect(files int, bytes int64) {
	const bytesPerCall = 32 << 10 // at most, in a usual transcript
	if len(m.sessions) == 0 {
		m.sessions, m.calls = make(map[uint64]*entry, files), make(map[uint64]slot, max(files, int(min(bytes/bytesPerCall, 1<<20))))
	}
}

// close encodes the changes into a root that can be read before it is saved, and lets go of the sessions.
func (m *merger) close() *storedRoot {
	m.stored.encode(&m.changed, &m.placed)
	*m = merger{stored: m.stored}
	return m.stored
}

func (m *merger) touch(e *entry) {
	if !e.changed {
		e.changed = true
		m.changed[shardOf(e.key)] = append(m.changed[shardOf(e.key)], keyedEntry{e.key, e})
	}
}

// add merges sessions into the merger, and returns how many of their calls were new.
func (m *merger) add(sessions []transcript.Session) (added int) {
	for _, s := range sessions {
		s.Calls = slices.Clone(s.Calls)
		added += m.adopt([]transcript.Session{s})
	}
	return added
}

// adopt is add for sessions whose Calls the merger may keep and overwrite.
func (m *merger) adopt(sessions []transcript.Session) (added int) {
	for i := range sessions {
		found := &sessions[i]
		key := keyOf(found.ID)
		e := m.entry(key)
		if e == nil {
			e = &entry{Session: transcript.Session{ID: found.ID}, key: key, indexed: true}
			m.sessions[key] = e
		}
		if e.MergeFacts(found) {
			m.touch(e)
		}
		if len(e.Calls) == 0 {
			e.Calls = found.Calls[:0]
		}
		e.Calls = slices.Grow(e.Calls, len(found.Calls))
		for j := range found.Calls {
			if m.addCall(e, &found.Calls[j]) {
				added++
			}
		}
	}
	return added
}

func (m *merger) addCall(e *entry, call *transcript.Call) (isNew bool) {
	at, known := m.find(call.ID)
	if !known {
		m.put(e, call)
		return true
	}
	held := &at.entry.Calls[at.index]
	if held.Merge(call) {
		m.touch(at.entry)
	}
	if e == at.entry {
		return false
	}
	// Forks made by older versions do not name their origin. Any fixed choice of owner keeps the
	// totals right, provided that the other's own total, which has the call too, adds nothing.
	other := e
	if e.ID < at.entry.ID {
		other = at.entry
		m.put(e, held)
		m.remove(at)
	}
	if !other.Forked {
		other.Forked = true
		m.touch(other)
	}
	return false
}

func (m *merger) put(e *entry, call *transcript.Call) {
	m.calls[call.ID] = slot{e, len(e.Calls)}
	m.placed[shardOf(call.ID)] = append(m.placed[shardOf(call.ID)], owner{call.ID, e.key})
	e.Calls = append(e.Calls, *call)
	m.touch(e)
}

func (m *merger) remove(at slot) {
	e, last := at.entry, len(at.entry.Calls)-1
	if at.index != last {
		e.Calls[at.index] = e.Calls[last]
		m.calls[e.Calls[last].ID] = at
	}
	e.Calls = e.Calls[:last]
	m.touch(e)
}

func (m *merger) find(id uint64) (slot, bool) {
	if at, ok := m.calls[id]; ok {
		return at, true
	}
	key, ok := m.stored.owner(id)
	if !ok {
		return slot{}, false
	}
	if e := m.entry(key); e != nil && !e.indexed {
		for i := range e.Calls {
			m.calls[e.Calls[i].ID] = slot{e, i}
		}
		e.indexed = true
	}
	at, ok := m.calls[id]
	mustHold(ok, "a call is missing from its session")
	return at, true
}

// entry is nil for a session that the merger does not have.
func (m *merger) entry(key uint64) *entry {
	e := m.sessions[key]
	if e == nil {
		if stored, ok := m.stored.session(key); ok {
			e = &entry{key: key}
			new(decoder).session(stored.value, &e.Session)
			m.sessions[key] = e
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
