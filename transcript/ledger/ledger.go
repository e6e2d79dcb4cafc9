// Package ledger keeps the billed calls of Claude Code transcripts for good, each once.
//
// Start with [Ledger.Read]. It reads what has been appended since the last time,
// stores it, and returns the sessions, including those whose transcripts have
// been deleted. Package usage prices and sums them.
//
// The store holds counts, ids and project paths: no conversation text and no
// prices. Any number of processes may use it. Each call takes a lock, makes one
// atomic change, and lets go, so a [Ledger] has nothing to close.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A Ledger names a store and the transcripts that it follows.
type Ledger struct {
	// File is the store, created when needed. If it is empty, nothing is kept.
	File string
	// Projects are Claude Code's projects directories, such as ~/.claude/projects.
	// The store may know others; their calls are not returned.
	Projects []string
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
	// Stored looks at no transcript, for a caller that has just read and now wants more.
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
	// Damaged counts, by path, the lines that could have held a call and could not be read.
	Damaged map[string]int64
	// Problems did not stop the read: a file that is unreadable, or a store
	// that could not be written or was set aside.
	Problems []error
}

// Read brings the ledger up to date and returns it.
//
// A caller that must not wait gives ctx a deadline. When it passes, what has been
// read is stored, so the next call goes on from there, and the snapshot is marked
// Incomplete. If another process held the store all that time, it is also empty.
func (l Ledger) Read(ctx context.Context, q Query) (*Snapshot, error) {
	sessions, status, err := ReadAs(ctx, l, q, keep)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(sessions, func(a, b transcript.Session) int { return cmp.Compare(a.ID, b.ID) })
	return &Snapshot{sessions, status}, nil
}

// ReadAs is [Ledger.Read] for a caller that wants something else than the sessions, such as
// their prices. It is quicker, as it does not hold all calls at once. The results are
// those for which convert is true, in an order that depends only on the sessions' ids.
//
// Convert runs on several goroutines while the store is locked. It must neither change nor keep a session's Calls.
func ReadAs[T any](ctx context.Context, l Ledger, q Query, convert func(*transcript.Session) (T, bool)) (results []T, status Status, err error) {
	report, err := withStore(ctx, l.File, func(s *store) {
		status = Status{Damaged: map[string]int64{}}
		var roots []*storedRoot
		for _, root := range l.roots() {
			b := s.merger(root.path)
			if root.followed && !q.Stored {
				update{root.path, b, &status, l.Progress}.run(ctx, q)
			}
			roots = append(roots, b.close())
		}
		results = convertRoots(roots, q, convert)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, Status{Incomplete: true}, nil
	}
	if err == nil && errors.Is(ctx.Err(), context.Canceled) {
		err = ctx.Err()
	}
	if err != nil {
		return nil, Status{}, err
	}
	for _, problem := range []error{report.setAside, report.unsaved} {
		if problem != nil {
			status.Problems = append(status.Problems, problem)
		}
	}
	return results, status, nil
}

// A root is a projects directory, under the name that the store knows it by.
type root struct {
	path     string
	followed bool
}

// roots has the real paths first. A path that is a link now may have been the
// real one before, so what was stored under it still counts.
func (l Ledger) roots() []root {
	var roots []root
	add := func(path string, followed bool) {
		if !slices.ContainsFunc(roots, func(r root) bool { return r.path == path }) {
			roots = append(roots, root{path, followed})
		}
	}
	absolute := slices.Clone(l.Projects)
	for i, dir := range absolute {
		if abs, err := filepath.Abs(dir); err == nil {
			absolute[i] = abs
		}
		add(realPath(absolute[i]), true)
	}
	for _, dir := range absolute {
		add(dir, false)
	}
	return roots
}

// realPath resolves as much of path as exists.
func realPath(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
