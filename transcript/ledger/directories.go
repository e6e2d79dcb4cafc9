package ledger

import (
	"bytes"
	"hash/crc32"
	"math/bits"
	"slices"
	"strconv"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

// A directory is stored in pieces of about this many entries at most, divided by the hashes of their
// names. With one value, each reply in a folder of 50,000 sessions would write megabytes.
const pieceEntries = 256

// storedDirectories are the checked pieces, by their keys.
type storedDirectories map[string][]byte

func pieceKey(path string, piece int) string {
	if piece == 0 {
		return path
	}
	return path + strconv.Itoa(piece) // no path ends in a digit, as each ends in a slash
}

// recall gives notes that point into the store. A directory that lacks a piece is not known.
func (s storedDirectories) recall(path string) (dir walk.Directory) {
	if s[path] == nil {
		return dir
	}
	d := &decoder{data: s[path]}
	dir.Stamp, dir.Listed, dir.Entries = d.stamp(), d.time(), make([]walk.Entry, 0, d.number())
	for piece := range pieceCount(cap(dir.Entries)) {
		if piece > 0 {
			if d.data, d.at = s[pieceKey(path, piece)], 0; d.data == nil {
				return walk.Directory{}
			}
		}
		dir.Entries = d.entries(dir.Entries)
	}
	return dir
}

// changes are the checksummed pieces that differ from those stored, and nil for those that
// have to go. If what was found is complete, so do all other directories. It uses s up.
func (s storedDirectories) changes(found []*walk.Directory, complete bool) map[string][]byte {
	encoded := make([][][]byte, len(found))
	_ = parallel.Each(len(found), 16, func(e *encoder, i int) error {
		if found[i].Changed {
			encoded[i] = e.directory(found[i])
		}
		return nil
	})
	changes := map[string][]byte{}
	for i, dir := range found {
		for piece := 0; piece < len(encoded[i]) || s[pieceKey(dir.Path, piece)] != nil; piece++ {
			key := pieceKey(dir.Path, piece)
			if piece < len(encoded[i]) && !bytes.Equal(encoded[i][piece], s[key]) {
				changes[key] = withChecksum([]byte(key), encoded[i][piece], 0)
			} else if piece >= len(encoded[i]) && dir.Changed {
				changes[key] = nil
			}
			delete(s, key)
		}
	}
	if complete {
		for key := range s {
			changes[key] = nil
		}
	}
	return changes
}

func pieceCount(entries int) int { return 1 << bits.Len(uint(entries/pieceEntries)) }

func (e *encoder) directory(dir *walk.Directory) (pieces [][]byte) {
	divided := make([][]*walk.Entry, pieceCount(len(dir.Entries)))
	for i := range dir.Entries {
		e.data = append(e.data[:0], dir.Entries[i].Name...)
		piece := crc32.Checksum(e.data, castagnoli()) % uint32(len(divided))
		divided[piece] = append(divided[piece], &dir.Entries[i])
	}
	e.data = e.data[:0]
	e.stamp(dir.Stamp)
	e.time(dir.Listed)
	e.count(len(dir.Entries))
	for _, entries := range divided {
		e.entries(entries)
		pieces = append(pieces, append(slices.Grow([]byte(nil), len(e.data)+checksumSize), e.data...))
		e.data = e.data[:0]
	}
	return pieces
}

// entries have their names side by side, which become one string.
func (e *encoder) entries(entries []*walk.Entry) {
	length := 0
	for _, entry := range entries {
		length += len(entry.Name)
	}
	e.count(length)
	for _, entry := range entries {
		e.data = append(e.data, entry.Name...)
	}
	for _, entry := range entries {
		e.count(len(entry.Name))
		e.flags(entry.IsDir, false)
		e.count(len(entry.Note))
		e.data = append(e.data, entry.Note...)
	}
}

func (d *decoder) entries(to []walk.Entry) []walk.Entry {
	for names := d.text(); names != ""; {
		length := d.number()
		isDir, _ := d.flags()
		to = append(to, walk.Entry{Name: names[:length], IsDir: isDir, Note: d.bytes()})
		names = names[length:]
	}
	return to
}
