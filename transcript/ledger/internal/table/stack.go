package table

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// growth is how many times as large as the one above it a table has to be to stay apart.
const growth = 8

// A Stack may be searched on several goroutines, but not while it is changed. The zero value is empty.
type Stack struct {
	tables  []*table // oldest first
	mapped  [][]byte
	unsound atomic.Bool
}

// Open gives the stack saved in dir, as far up as it is whole. That is always how it stood after some [Stack.Push].
func Open(dir string) *Stack {
	s := new(Stack)
	for {
		t := parse(s.mapFile(filepath.Join(dir, strconv.Itoa(len(s.tables)))), &s.unsound)
		if t == nil || t.below != s.topID() {
			return s
		}
		t.isStored, s.tables = true, append(s.tables, t)
	}
}

// mapFile is nil for a file that cannot be read.
func (s *Stack) mapFile(path string) []byte {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	_ = unix.Fstat(fd, &stat) // a size of 0 cannot be mapped
	data, err := unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ, unix.MAP_SHARED)
	if err == nil {
		s.mapped = append(s.mapped, data)
	}
	return data
}

func (s *Stack) topID() uint64 {
	if len(s.tables) == 0 {
		return 0
	}
	return s.tables[len(s.tables)-1].id
}

// Close leaves the stack empty and sound.
func (s *Stack) Close() {
	for _, data := range s.mapped {
		_ = unix.Munmap(data) // fails only for what is not mapped
	}
	s.tables, s.mapped = nil, nil
	s.unsound.Store(false)
}

// Unsound is whether damage has been met. Every answer so far may then lack rows: close the stack, and fill it again.
func (s *Stack) Unsound() bool { return s.unsound.Load() }

// Get finds the newest row with a key.
func (s *Stack) Get(key uint64) (Found, bool) {
	for _, t := range slices.Backward(s.tables) {
		if found, ok := t.at(t.search(key)); ok && found.Key == key {
			return found, true
		}
	}
	return Found{}, false
}

// Members appends the tags of the set with a key. Some may repeat.
func (s *Stack) Members(tags []uint64, key uint64) []uint64 {
	for _, t := range s.tables {
		for i := t.search(key); ; i++ {
			found, ok := t.at(i)
			if !ok || found.Key != key {
				break
			}
			tags = append(tags, found.Tag)
		}
	}
	return tags
}

// Range is, in order, the newest row for each key from first to last, if its tag is at least minTag.
func (s *Stack) Range(first, last, minTag uint64) (rows []Found) {
	for _, t := range s.tables {
		start, end := t.search(first), t.search(last+1)
		if !t.check(start*rowSize, end*rowSize) {
			return nil
		}
		older, count := rows, len(rows)
		for i := start; i < end; i++ {
			if t.tag(i) >= minTag {
				count++
			}
		}
		rows = make([]Found, 0, count)
		for i := start; i < end; i++ {
			for key := t.key(i); len(older) > 0 && older[0].Key <= key; older = older[1:] {
				if older[0].Key < key {
					rows = append(rows, older[0])
				}
			}
			if t.tag(i) >= minTag {
				found, _ := t.at(i)
				rows = append(rows, found)
			}
		}
		rows = append(rows, older...)
	}
	return rows
}

// Push adds rows in memory. Taken one list after the other, they are in the order of [Sorted].
func (s *Stack) Push(lists ...[]Row) {
	for len(s.tables) > 0 {
		top := s.tables[len(s.tables)-1]
		if _, size := measure(lists); top.size > max(growth*size, blockSize) {
			break
		}
		lists, s.tables = [][]Row{top.under(slices.Concat(lists...))}, s.tables[:len(s.tables)-1]
	}
	t := parse(build(lists, footer{id: rand.Uint64(), below: s.topID()}), &s.unsound)
	for i := range t.checked {
		t.checked[i].Store(true)
	}
	s.tables = append(s.tables, t)
}

// Save writes what was pushed, and may run beside searches. Only one process at a time may save in dir, while any may open it.
func (s *Stack) Save(dir string) error {
	first := slices.IndexFunc(s.tables, func(t *table) bool { return !t.isStored })
	if first < 0 || s.Unsound() {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// Those being replaced go first. Renaming over a file would make ext4 write the new one out at once.
	for depth := first; os.Remove(filepath.Join(dir, strconv.Itoa(depth))) == nil; depth++ {
	}
	fresh := filepath.Join(dir, "new")
	for depth := first; depth < len(s.tables); depth++ {
		if err := os.WriteFile(fresh, s.tables[depth].data, 0o600); err != nil {
			return errors.Join(err, os.Remove(fresh))
		}
		if err := os.Rename(fresh, filepath.Join(dir, strconv.Itoa(depth))); err != nil {
			return err
		}
		s.tables[depth].isStored = true
	}
	return nil
}
