package ledger

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A Source is what the ledger holds of one agent, from one folder on one machine.
type Source struct {
	Agent    string `json:"agent"`
	Machine  string `json:"machine"`
	Imported bool   `json:"imported"`
	Folder   string `json:"folder"`  // where it was last seen; for an import, the one that it joined
	Default  bool   `json:"default"` // its history counts wherever the agent's default folder is
	Covered  bool   `json:"covered"` // by the ledger's Folders
	Tally
}

// A Tally counts requests: neither the steps within a call, nor hidden calls.
type Tally struct {
	Sessions int       `json:"sessions"`
	Calls    int       `json:"calls"`
	First    time.Time `json:"firstActivity,omitzero"`
	Last     time.Time `json:"lastActivity,omitzero"`
}

// Sources brings the ledger up to date, checks every line of it, and lists all that it holds.
// A call that came from several sources is counted in each.
func (l Ledger) Sources(ctx context.Context) ([]Source, Status, error) {
	stores := l.allStores()
	sources := make([][]Source, len(stores))
	status, err := l.each(ctx, stores, func(i int, s *store) error {
		s.openWhole(ctx)
		s.record.unlock()
		defer s.close()
		indexes, origins := map[uint64]*index{}, map[uint64]origin{}
		err := s.findings(func(found []finding) {
			byOrigin := map[uint64][]finding{}
			for _, f := range found {
				id := f.identity()
				byOrigin[id], origins[id] = append(byOrigin[id], f), f.origin
			}
			for id, found := range byOrigin {
				indexes[id] = cmp.Or(indexes[id], openIndex(""))
				indexes[id].add(found, nil)
			}
		})
		for id, o := range origins {
			if now := slices.IndexFunc(s.followed, func(f origin) bool { return f.Name == o.Name }); now >= 0 && o.Name != "" {
				o.Folder = s.followed[now].Folder
			}
			sources[i] = append(sources[i], Source{s.name, cmp.Or(o.Machine, l.Machine), o.Machine != "", o.Folder,
				strings.HasPrefix(o.Name, defaultName), s.covers(o, ""), indexes[id].tally()})
		}
		slices.SortFunc(sources[i], func(a, b Source) int {
			return cmp.Or(cmp.Compare(a.importedFrom(), b.importedFrom()), cmp.Compare(a.Folder, b.Folder), a.First.Compare(b.First))
		})
		return err
	})
	return slices.Concat(sources...), status, err
}

func (s Source) importedFrom() string {
	if s.Imported {
		return s.Machine
	}
	return ""
}

// Check reads every line of every record, which finds damage that left no other trace. The next read tells of it.
func (l Ledger) Check(ctx context.Context) error {
	_, err := l.each(ctx, l.allStores(), func(_ int, s *store) error {
		s.open(ctx, true)
		s.close()
		return nil
	})
	return err
}

// allStores has those of agents that the ledger does not follow, too, and none that is unused.
func (l Ledger) allStores() []*store {
	var names []string
	for _, s := range l.stores() {
		if !s.isUnused() {
			names = append(names, s.name)
		}
	}
	entries, _ := os.ReadDir(l.Dir()) // with no folder there are none
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), recordSuffix); ok && l.File != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return l.storesNamed(names)
}

func (l Ledger) storesNamed(names []string) (stores []*store) {
	followed := l.stores()
	for _, name := range names {
		if i := slices.IndexFunc(followed, func(s *store) bool { return s.name == name }); i >= 0 {
			stores = append(stores, followed[i])
		} else {
			stores = append(stores, &store{ledger: l, name: name, covered: []string{defaultName}})
		}
	}
	return stores
}

// openWhole leaves the record checked, up to date and open.
func (s *store) openWhole(ctx context.Context) {
	s.open(ctx, true)
	for _, afresh := range []bool{false, true} {
		x := s.refresh(ctx, Query{}, afresh)
		s.save(x, "")
		unsound := x.Unsound()
		if x.Close(); !unsound {
			return
		}
	}
}

// findings gives take the whole record, a part at a time.
func (s *store) findings(take func([]finding)) error {
	_, err := s.record.read(0, func(lines [][]byte, _ int64) bool {
		take(slices.DeleteFunc(parseFindings(lines), func(f finding) bool { return f.Session == nil }))
		return true
	})
	return err
}

func (x *index) tally() (sum Tally) {
	x.flush()
	for _, t := range convertAll(x.asked(Query{}), func(s *transcript.Session) (Tally, bool) {
		if len(s.Calls) == 0 {
			return Tally{}, false
		}
		return Tally{1, len(s.Calls), s.Calls[0].Time, s.Calls[len(s.Calls)-1].Time}, true
	}) {
		if sum.First.IsZero() || t.First.Before(sum.First) {
			sum.First = t.First
		}
		if t.Last.After(sum.Last) {
			sum.Last = t.Last
		}
		sum.Sessions, sum.Calls = sum.Sessions+1, sum.Calls+t.Calls
	}
	return sum
}
