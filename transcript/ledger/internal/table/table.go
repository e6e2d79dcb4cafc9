// Package table is a cache of rows on disk, which costs little to open, to search and to add to however large it is.
// Start with [Open].
//
// It is a stack of sorted files that never change. New rows go on top, and a file is merged
// with the one below it once they are of a like size. Nothing is repaired: see [Stack.Unsound].
package table

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
)

// A Row takes the place of an older one with its Key. Rows with no Value are members
// of a set instead: those with one Key and different Tags all stay. Keys should be hashes.
type Row struct {
	Key, Tag uint64
	Value    []byte
}

func compare(a, b *Row) int {
	if a.Key != b.Key || len(a.Value) > 0 {
		return cmp.Compare(a.Key, b.Key)
	}
	return cmp.Compare(a.Tag, b.Tag)
}

// Sorted is the rows of all lists in order. They are dealt out by their keys first, which leaves little to compare.
func Sorted(lists ...[]Row) []Row {
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	shift := 64 - bits.Len(uint(count))
	ends := make([]int32, 1<<(64-shift)+1)
	for _, list := range lists {
		for i := range list {
			ends[list[i].Key>>shift+1]++
		}
	}
	for i := range ends[1:] {
		ends[i+1] += ends[i]
	}
	sorted := make([]Row, count)
	for _, list := range lists {
		for _, row := range list {
			sorted[ends[row.Key>>shift]] = row
			ends[row.Key>>shift]++
		}
	}
	start := int32(0)
	for _, end := range ends[:len(ends)-1] {
		if end-start > 1 {
			slices.SortFunc(sorted[start:end], func(a, b Row) int { return compare(&a, &b) })
		}
		start = end
	}
	return sorted
}

// A table is the rows (key, tag, end of the value), the values, a checksum of each block of those, and a footer.
type table struct {
	footer
	data     []byte
	checked  []atomic.Bool // by block, as a search must not cost a pass over the whole
	unsound  *atomic.Bool
	isStored bool
}

type footer struct {
	id, below  uint64 // below is the id of the table that this one lies on
	rows, size uint64 // size is that of the rows and values
}

const (
	rowSize    = 24
	blockSize  = 8 << 10
	footerSize = 4*8 + crc32.Size
)

var le = binary.LittleEndian

func blocks(size uint64) uint64 { return (size + blockSize - 1) / blockSize }

func measure(lists [][]Row) (rows, size uint64) {
	for _, list := range lists {
		rows += uint64(len(list))
		for i := range list {
			size += rowSize + uint64(len(list[i].Value))
		}
	}
	return rows, size
}

// build takes rows in order.
func build(lists [][]Row, f footer) []byte {
	f.rows, f.size = measure(lists)
	data := make([]byte, f.size, f.size+blocks(f.size)*crc32.Size+footerSize)
	// A core takes a list at a time, unless all are less than a MiB.
	parallel.Do(len(lists), max(len(lists)>>(f.size>>20), 1), func(n int) {
		rows, size := measure(lists[:n])
		head, values := data[:rows*rowSize], data[:(f.rows-rows)*rowSize+size]
		for _, row := range lists[n] {
			values = append(values, row.Value...)
			head = le.AppendUint64(le.AppendUint64(le.AppendUint64(head, row.Key), row.Tag), uint64(len(values)))
		}
	})
	for block := range slices.Chunk(data, blockSize) {
		data = le.AppendUint32(data, crc32.ChecksumIEEE(block))
	}
	for _, n := range []uint64{f.id, f.below, f.rows, f.size} {
		data = le.AppendUint64(data, n)
	}
	return le.AppendUint32(data, crc32.ChecksumIEEE(data[len(data)-4*8:]))
}

// parse is nil for what is not a whole table.
func parse(data []byte, unsound *atomic.Bool) *table {
	if len(data) < footerSize {
		return nil
	}
	end := data[len(data)-footerSize:]
	f := footer{le.Uint64(end), le.Uint64(end[8:]), le.Uint64(end[16:]), le.Uint64(end[24:])}
	if le.Uint32(end[32:]) != crc32.ChecksumIEEE(end[:32]) || uint64(len(data)) != f.size+blocks(f.size)*crc32.Size+footerSize {
		return nil
	}
	return &table{footer: f, data: data, checked: make([]atomic.Bool, blocks(f.size)), unsound: unsound}
}

// check is whether the bytes from start up to end are as they were written.
func (t *table) check(start, end uint64) bool {
	for block := start / blockSize; block*blockSize < end; block++ {
		if t.checked[block].Load() {
			continue
		}
		if crc32.ChecksumIEEE(t.data[block*blockSize:min((block+1)*blockSize, t.size)]) != le.Uint32(t.data[t.size+block*crc32.Size:]) {
			t.unsound.Store(true)
			return false
		}
		t.checked[block].Store(true)
	}
	return true
}

func (t *table) key(i uint64) uint64 { return le.Uint64(t.data[i*rowSize:]) }

func (t *table) tag(i uint64) uint64 { return le.Uint64(t.data[i*rowSize+8:]) }

// search is the first row whose key is at least the one given. Checking the two
// rows that it ends between is enough: if those are sound, the way there does not matter.
func (t *table) search(key uint64) uint64 {
	low, high := uint64(0), t.rows
	for low < high {
		if middle := (low + high) / 2; t.key(middle) < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if !t.check((max(low, 1)-1)*rowSize, min(low+1, t.rows)*rowSize) {
		return t.rows
	}
	return low
}

// A Found is a row whose value has not been looked at.
type Found struct {
	Key, Tag   uint64
	table      *table
	start, end uint64
}

// at is false past the last row, and for one that is unsound.
func (t *table) at(i uint64) (Found, bool) {
	if i >= t.rows || !t.check((max(i, 1)-1)*rowSize, (i+1)*rowSize) {
		return Found{}, false
	}
	row := t.data[i*rowSize:][:rowSize]
	found := Found{le.Uint64(row), le.Uint64(row[8:]), t, t.rows * rowSize, le.Uint64(row[16:])}
	if i > 0 {
		found.start = le.Uint64(t.data[i*rowSize-8:])
	}
	return found, true
}

// Size is that of the value.
func (f Found) Size() int { return int(f.end - f.start) }

// Value is good until the stack is closed, and nil if it is unsound.
func (f Found) Value() []byte {
	if f.start == f.end || !f.table.check(f.start, f.end) {
		return nil
	}
	return f.table.data[f.start:f.end]
}

// under merges newer rows, which are in order, with those of t.
func (t *table) under(newer []Row) []Row {
	merged := make([]Row, 0, len(newer)+int(t.rows))
	for i := range t.rows {
		found, _ := t.at(i)
		older := Row{found.Key, found.Tag, found.Value()}
		for len(newer) > 0 && compare(&newer[0], &older) < 0 {
			merged, newer = append(merged, newer[0]), newer[1:]
		}
		if len(newer) == 0 || compare(&newer[0], &older) > 0 {
			merged = append(merged, older)
		}
	}
	return append(merged, newer...)
}
