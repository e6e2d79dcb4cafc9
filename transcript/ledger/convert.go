package ledger

import (
	"cmp"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A holding is a session that a book has in memory, or else its stored value.
type holding struct {
	key   sessionKey
	entry *entry
	value []byte
}

// holdings are the sessions that q asks for, in the order of their keys.
// It moves calls about, so nothing may be added after it.
func (b *book) holdings(q Query) []holding {
	asked := keyOf(q.Session)
	if q.Session != "" {
		b.entry(asked)
	}
	held := make([]holding, 0, len(b.sessions))
	for key, e := range b.sessions {
		e.sort()
		if last := lastActivity(&e.Session); !last.IsZero() && (key == asked || !q.onlySession() && !last.Before(q.Since)) {
			held = append(held, holding{key: key, entry: e})
		}
	}
	if b.shelf != nil && !q.onlySession() {
		for key, value := range b.shelf.sessionsSince(q.Since) {
			if b.sessions[key] == nil {
				held = append(held, holding{key: key, value: value})
			}
		}
	}
	slices.SortFunc(held, func(a, b holding) int { return cmp.Compare(a.key, b.key) })
	return held
}

// convertBooks joins the books, whose directories may be copies of each other, and converts the sessions that q asks for.
func convertBooks[T any](books []*book, q Query, convert func(*transcript.Session) (T, bool)) []T {
	var lists [][]holding
	for _, b := range books {
		if held := b.holdings(q); len(held) > 0 {
			lists = append(lists, held)
		}
	}
	if len(lists) == 1 {
		return convertAll(lists[0], convert)
	}
	all := newBook(nil)
	for _, held := range lists {
		all.adopt(convertAll(held, keep))
	}
	return convertAll(all.holdings(Query{}), convert)
}

func keep(s *transcript.Session) (transcript.Session, bool) {
	kept := *s
	kept.Calls = append([]transcript.Call(nil), s.Calls...)
	return kept, true
}

// convertAll runs on every core. Each decodes into the same memory again and again,
// as touching new memory would take longer than the decoding does.
func convertAll[T any](held []holding, convert func(*transcript.Session) (T, bool)) []T {
	results, wanted := make([]T, len(held)), make([]bool, len(held))
	var next atomic.Int64
	work := func() error {
		var decoded transcript.Session
		for i := next.Add(1) - 1; i < int64(len(held)); i = next.Add(1) - 1 {
			session := &decoded
			if h := held[i]; h.entry != nil {
				session = &h.entry.Session
			} else if err := catchDamage(func() error {
				decoded = decodeSession(unseal(h.key.bytes(), h.value), decoded.Calls)
				return nil
			}); err != nil {
				return err
			}
			if !lastActivity(session).IsZero() {
				results[i], wanted[i] = convert(session)
			}
		}
		return nil
	}
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(held)) {
		workers.Go(work)
	}
	mustHold(workers.Wait() == nil, "a session cannot be read")

	kept := results[:0]
	for i := range results {
		if wanted[i] {
			kept = append(kept, results[i])
		}
	}
	return kept
}
