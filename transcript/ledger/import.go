package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
)

// Imported counts the calls of an import.
type Imported struct {
	Added, Known int
	Status
}

// Import adds exports to the ledger. Each agent's calls join those of its first folder, or with keepFolders
// stay under the folders that they were exported from. It reads the logs first, so that a call in one is not taken for new.
func (l Ledger) Import(ctx context.Context, keepFolders bool, exports ...*Export) (Imported, error) {
	var names []string
	for _, e := range exports {
		for _, session := range e.sessions {
			if !slices.Contains(names, session.Agent) {
				names = append(names, session.Agent)
			}
		}
	}
	var added, known atomic.Int64
	status, err := l.each(ctx, l.storesNamed(names), func(_ int, s *store) error {
		s.openWhole(ctx)
		defer s.record.close()
		held, brought, ownOrigins := openIndex(""), openIndex(""), map[string]origin{}
		s.record.fail(s.findings(func(found []finding) {
			for _, f := range found {
				if f.Machine == "" {
					ownOrigins[f.Session.ID] = f.origin
				}
			}
			held.add(slices.DeleteFunc(found, func(f finding) bool { return !keepFolders && !s.covers(f.origin, "") }), nil)
		}))
		var lines []byte
		var found, elsewhere []finding
		for _, e := range exports {
			for i, line := range e.lines {
				if e.sessions[i].Agent != s.name {
					continue
				}
				// This machine's own sessions, back from a backup or another machine, stay where they are.
				if own, ok := ownOrigins[e.sessions[i].ID]; ok && strings.EqualFold(line.Machine, l.Machine) {
					line.origin = own
				} else if !keepFolders {
					line.Folder, line.Name = s.first().Folder, s.first().Name
				}
				f := finding{line.origin, e.sessions[i]}
				if lines, found = appendObject(lines, line), append(found, f); !keepFolders && !s.covers(f.origin, "") {
					elsewhere = append(elsewhere, f)
				}
			}
		}
		held.add(elsewhere, nil) // they are no news
		s.record.take(lines)
		if s.record.commit(); s.record.unsaved != nil {
			return s.record.notSaved()
		}
		before := held.tally().Calls
		brought.add(found, nil)
		held.add(found, nil)
		news := held.tally().Calls - before
		added.Add(int64(news))
		known.Add(int64(brought.tally().Calls - news))
		return nil
	})
	return Imported{int(added.Load()), int(known.Load()), status}, err
}

func (s *store) first() origin {
	if len(s.followed) == 0 {
		return origin{Name: defaultName}
	}
	return s.followed[0]
}

// RemoveImport takes out all that was imported under a machine's name, and tells whether there was any.
// Calls that this machine has recorded itself, or imported from another too, stay.
func (l Ledger) RemoveImport(ctx context.Context, machine string) (removed bool, _ Status, _ error) {
	var found atomic.Bool
	isImported := func(f finding) bool { return f.Machine != "" && strings.EqualFold(f.Machine, machine) }
	status, err := l.each(ctx, l.allStores(), func(_ int, s *store) error {
		s.openWhole(ctx)
		defer s.record.close()
		held := false
		err := s.findings(func(part []finding) { held = held || slices.ContainsFunc(part, isImported) })
		if !held {
			return err
		}
		if found.Store(true); s.record.unsaved == nil {
			s.record.rewrite(func(lines [][]byte) (kept [][]byte) {
				for i, f := range parseFindings(lines) {
					if !isImported(f) {
						kept = append(kept, lines[i])
					}
				}
				return kept
			})
		}
		return cmp.Or(err, s.record.notSaved())
	})
	return found.Load(), status, err
}
