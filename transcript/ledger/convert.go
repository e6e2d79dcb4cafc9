package ledger

import (
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// asked are the sessions that q asks for, in the order of their keys.
func (s *storedRoot) asked(q Query) (found []storedSession) {
	named := keyOf(q.Session)
	if q.onlySession() {
		if session, ok := s.session(named); ok {
			found = append(found, session)
		}
		return found
	}
	since := uint64(max(q.Since.UnixMilli(), 0))
	for number := range shardCount {
		sessions := s.sessions.get(byte(number))
		for row := range sessions.rows() {
			if sessions.at(row, lastColumn) >= since || sessions.at(row, keyColumn) == named {
				found = append(found, sessionAt(sessions, row))
			}
		}
		if number == 0 { // the others hold about as many
			found = slices.Grow(found, len(found)*shardCount*9/8)
		}
	}
	return found
}

// convertRoots joins the roots, whose directories may be copies of each other, and converts the sessions that q asks for.
func convertRoots[T any](roots []*storedRoot, q Query, convert func(*transcript.Session) (T, bool)) []T {
	roots = slices.DeleteFunc(roots, func(s *storedRoot) bool { return s.bucket == nil && !s.sessions.isChanged() })
	if len(roots) == 1 {
		return convertAll(roots[0].asked(q), convert)
	}
	// A session that one directory has recent calls of can have its older ones on another.
	keys := map[uint64]bool{}
	for _, s := range roots {
		for _, session := range s.asked(q) {
			keys[session.key] = true
		}
	}
	joined := newMerger(nil)
	for _, s := range roots {
		var parts []storedSession
		for key := range keys {
			if part, ok := s.session(key); ok {
				parts = append(parts, part)
			}
		}
		joined.adopt(convertAll(parts, keep))
	}
	return convertAll(joined.close().asked(Query{}), convert)
}

func keep(s *transcript.Session) (transcript.Session, bool) {
	kept := *s
	kept.Calls = append([]transcript.Call(nil), s.Calls...)
	return kept, true
}

// convertAll runs on every core. Each decodes into the same memory again and again,
// as touching new memory would take longer than the decoding does.
func convertAll[T any](stored []storedSession, convert func(*transcript.Session) (T, bool)) []T {
	type scratch struct {
		decoder
		session transcript.Session
	}
	results, wanted := make([]T, len(stored)), make([]bool, len(stored))
	err := parallel.Each(len(stored), 16, func(memory *scratch, i int) error {
		session := &memory.session
		err := catchDamage(func() error { memory.decoder.session(stored[i].value, session); return nil })
		if err == nil && lastActivity(session) > 0 {
			results[i], wanted[i] = convert(session)
		}
		return err
	})
	mustHold(err == nil, "a session cannot be read")

	kept := results[:0]
	for i := range results {
		if wanted[i] {
			kept = append(kept, results[i])
		}
	}
	return kept
}
