package table

import (
	"errors"
	"iter"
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
func (s *Stack) Get(key uint64) (Found, bool) { return get(s.tables, key) }

func get(tables []*table, key uint64) (Found, bool) {
	for _, t := range slices.Backward(tables) {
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

// Range yields, in no order, the newest row for each key from first to last, if its tag is at least minTag.
func (s *Stack) Range(first, last, minTag uint64) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		for depth, t := range s.tables {
			start, end := t.search(first), t.search(last+1)
			if !t.check(start*rowSize, end*rowSize) {
				return
			}
			for i := start; i < end; i++ {
				if le.Uint64(t.data[i*rowSize+8:]) < minTag {
					continue
				}
				found, _ := t.at(i)
				if _, replaced := get(s.tables[depth+1:], found.Key); !replaced && !yield(found) {
					return
				}
			}
		}
	}
}

// Push adds rows, which are in the order of [Sorted], in memory.
func (s *Stack) Push(rows []Row) {
	size := uint64(len(rows) * rowSize)
	for i := range rows {
		size += uint64(len(rows[i].Value))
	}
	for len(s.tables) > 0 {
		top := s.tables[len(s.tables)-1]
		if top.size > max(growth*size, blockSize) {
			break
		}
		rows, size, s.tables = top.under(rows), size+top.size, s.tables[:len(s.tables)-1]
	}
	t := parse(build(rows, footer{id: rand.Uint64(), below: s.topID()}), &s.unsound)
	for i := range t.checked {
		t.checked[i].Store(true)
	}
	s.tables = append(s.tables, t)
}

// Save writes what was pushed. Only one process at a time may save in dir, while any may open it.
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
