// Package ledger keeps the billed calls of coding agents for good, each once.
//
// Start with [Ledger.Read]. It reads what the agents have logged since the last time,
// stores it, and returns the sessions, including those whose logs have
// been deleted. Package usage prices and sums them.
//
// Each agent has a record, which is a file of checksummed JSON lines that is only appended to. It holds
// counts, ids and project paths: no conversation text and no prices. An index makes reading
// it fast, and is built again whenever it is missing, old or unsound.
// Any number of processes may use a ledger. Every call lets go of its files, so a [Ledger] has nothing to close.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A Ledger names a store and the logs that it follows.
type Ledger struct {
	// File names the store. For usage.db, the records are in the folder usage.ledger, and a
	// file usage.db from the first release is taken in. If File is empty, nothing is kept.
	File string
	// Cache is a folder for the index. If it is empty, that is kept with the records.
	Cache string
	// Folders hold the logs. The store may know others; their calls are not returned.
	Folders []Folder
	// Projects are more Folders: Claude Code's projects directories, known by their paths alone.
	Projects []string
	// Machine is this machine's name, for [Query.Machine] and in an export.
	Machine string
	// Progress, if set, is told the bytes read and the bytes to read, as reading goes on.
	// It is called from other goroutines, one at a time.
	Progress func(done, total int64)
}

// A Query narrows a read, to make it cheaper. The zero value asks for everything.
// Sessions always come whole.
type Query struct {
	// Since leaves out the sessions that ended before it.
	Since time.Time
	// Session is returned whatever Since says. With no Since it is the only one
	// returned, and only its files are looked at.
	Session string
	// Machine, if set, leaves out what other machines recorded.
	Machine string
	// Stored looks at no log, for a caller that has just read and now wants more.
	Stored bool
}

func (q Query) onlySession() bool { return q.Session != "" && q.Since.IsZero() }

// A Snapshot is the ledger's content at one moment.
type Snapshot struct {
	Sessions []transcript.Session // by id, each with its calls oldest first
	Status
}

// A Status tells how a read went.
type Status struct {
	// Incomplete is set if the deadline passed first. Totals are then too low.
	Incomplete bool
	// Damaged counts, by path, the lines of logs that could have held a call and could not be read.
	Damaged map[string]int64
	// Problems did not stop the read: a file that is unreadable, or a store that could not be
	// written or has been damaged. Those of the store come last.
	Problems []error
}

// ErrNotSaved is among the Problems of a read whose new calls are in its result but not in the store.
var ErrNotSaved = errors.New("the ledger was not saved")

// Read brings the ledger up to date and returns it. If another process holds the
// store for a second and a half, it reads without saving.
//
// A caller that must not wait gives ctx a deadline. When it passes, what has been
// read is stored, so the next call goes on from there, and the snapshot is marked Incomplete.
func (l Ledger) Read(ctx context.Context, q Query) (*Snapshot, error) {
	sessions, status, err := ReadAs(ctx, l, q, keep)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(sessions, func(a, b transcript.Session) int { return cmp.Compare(a.ID, b.ID) })
	return &Snapshot{sessions, status}, nil
}

func keep(s *transcript.Session) (transcript.Session, bool) {
	kept := *s
	kept.Calls = append([]transcript.Call(nil), s.Calls...)
	return kept, true
}

// ReadAs is [Ledger.Read] for a caller that wants something else than the sessions, such as
// their prices. It is quicker, as it does not hold all calls at once. The results are
// those for which convert is true, in an order that depends only on q and the sessions' agents and ids.
//
// Convert runs on several goroutines. It must neither change nor keep a session's Calls.
func ReadAs[T any](ctx context.Context, l Ledger, q Query, convert func(*transcript.Session) (T, bool)) ([]T, Status, error) {
	stores := l.stores()
	results := make([][]T, len(stores))
	status, err := l.each(ctx, stores, func(i int, s *store) error {
		s.read(ctx, q, func(x *index) { results[i] = convertAll(x.asked(q), convert) })
		return nil
	})
	if err != nil {
		return nil, Status{}, err
	}
	if results = slices.DeleteFunc(results, func(r []T) bool { return len(r) == 0 }); len(results) == 1 {
		return results[0], status, nil
	}
	return slices.Concat(results...), status, nil
}

// Update brings the ledger up to date, as [Ledger.Read] does, and returns no sessions.
func (l Ledger) Update(ctx context.Context) (Status, error) {
	return l.each(ctx, l.stores(), func(_ int, s *store) error {
		s.read(ctx, Query{}, func(*index) {})
		return nil
	})
}

// each works on all stores at once, so that their waits for a lock do not add up.
func (l Ledger) each(ctx context.Context, stores []*store, work func(i int, s *store) error) (Status, error) {
	var running sync.WaitGroup
	meter, errs := &meter{tell: l.Progress}, make([]error, len(stores)+1)
	for i, s := range stores {
		s.meter = meter
		running.Go(func() { errs[i] = work(i, s) })
	}
	running.Wait()

	status := Status{Damaged: map[string]int64{}}
	var ofStores []error
	for _, s := range stores {
		status.Incomplete = status.Incomplete || s.status.Incomplete
		status.Problems, ofStores = append(status.Problems, s.status.Problems...), append(ofStores, s.problems...)
		maps.Copy(status.Damaged, s.status.Damaged)
	}
	for _, path := range l.SetAside() {
		ofStores = append(ofStores, &DamageError{path})
	}
	status.Problems = append(status.Problems, slices.CompactFunc(ofStores, func(a, b error) bool { return a.Error() == b.Error() })...)
	if errors.Is(ctx.Err(), context.Canceled) {
		errs[len(stores)] = ctx.Err()
	}
	return status, errors.Join(errs...)
}

// A meter sums the progress of all stores.
type meter struct {
	mu          sync.Mutex
	done, total int64
	tell        func(done, total int64)
}

func (m *meter) add(done, total int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.done, m.total = m.done+done, m.total+total; m.tell != nil && done > 0 {
		m.tell(m.done, m.total)
	}
}
