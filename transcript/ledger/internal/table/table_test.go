package table

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

func TestAStackHoldsWhatAMapWould(t *testing.T) {
	const set = 1 << 63
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	values, members, deepest := map[uint64]string{}, map[uint64]bool{}, 0
	for step := range uint64(200) {
		s, batch := Open(dir), map[uint64]Row{}
		for range 1 + 5000>>random.IntN(14)/int(step+1) {
			key := random.Uint64N(3000) << 50
			values[key] = fmt.Sprint(step, make([]byte, random.IntN(50)))
			batch[key] = Row{key, step, []byte(values[key])}
		}
		member := random.Uint64N(50)
		members[member] = true
		s.Push(Sorted(slices.Collect(maps.Values(batch)), []Row{{Key: set, Tag: member}}))
		if err := s.Save(dir); err != nil {
			t.Fatal(err)
		}
		s.Close()

		s = Open(dir)
		got := map[uint64]string{}
		for _, row := range s.Range(0, set-1, 0) {
			got[row.Key] += string(row.Value())
		}
		tags := slices.Compact(slices.Sorted(slices.Values(s.Members(nil, set))))
		newest := s.Range(0, set-1, step)
		if !maps.Equal(got, values) || !slices.Equal(tags, slices.Sorted(maps.Keys(members))) || len(newest) != len(batch) || s.Unsound() {
			t.Fatalf("step %d: %d of %d values, %d of %d members, %d of %d new", step, len(got), len(values), len(tags), len(members), len(newest), len(batch))
		}
		files, _ := os.ReadDir(dir)
		deepest = max(deepest, len(files))
		s.Close()
	}
	if deepest < 2 || deepest > 4 {
		t.Errorf("the stack was up to %d files deep", deepest)
	}
}

func TestListsOfSeveralMegabytesKeepTheirValues(t *testing.T) {
	rows := make([]Row, 9000)
	for i := range rows {
		rows[i] = Row{uint64(i) << 40, uint64(i), fmt.Appendf(nil, "%*d", i%1000, i)}
	}
	var s Stack
	s.Push(rows[:10], nil, rows[10:5000], rows[5000:])
	for _, row := range rows {
		if found, _ := s.Get(row.Key); found.Tag != row.Tag || !slices.Equal(found.Value(), row.Value) {
			t.Fatalf("row %d came back as row %d with %q", row.Tag, found.Tag, found.Value())
		}
	}
}
