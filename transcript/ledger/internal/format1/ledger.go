// Package format1 reads the ledger and the export of the first release, for their migration.
package format1

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// The ledger is a bbolt file, with a bucket for each projects directory. It is walked here without that
// library, which would wait for a lock that an older process holds, and stop at the first damaged page.
const (
	pageHeader, elementSize = 16, 16
	branchPage, leafPage    = 1, 2
	bucketHeader            = 16
	maxDepth                = 16

	shardCount, shardRow = 256, 24
)

// UnknownDirectory stands for the directory of sessions that damage has parted from theirs.
const UnknownDirectory = ""

var le = binary.LittleEndian

// A Ledger is all that could be read from a file.
type Ledger struct {
	Sessions map[string][]transcript.Session // by projects directory
	Damaged  bool                            // some may be missing

	incomplete []string // the directories that lack some shards
	data       []byte
	pageSize   uint64
}

// ReadLedger takes the content of usage.db.
func ReadLedger(data []byte) *Ledger {
	l := &Ledger{Sessions: map[string][]transcript.Session{}, data: data}
	l.try(func() {
		var stored, expected uint64
		l.walk(l.page(l.root()), 0, func(name, bucket []byte) {
			if string(name) == "meta" {
				expected = le.Uint64(bucket[8:])
				return
			}
			stored++
			l.readDirectory(name, bucket)
		})
		must(stored == expected)
	})
	if l.Damaged {
		l.salvage()
	}
	l.data = nil
	return l
}

// salvage looks in every page for the sessions that the walk could not reach. A freed page can hold
// an older copy of one, so those that were reached are passed over.
func (l *Ledger) salvage() {
	reached := map[string]bool{}
	for _, sessions := range l.Sessions {
		for _, session := range sessions {
			reached[session.ID] = true
		}
	}
	l.pageSize = cmp.Or(l.pageSize, 4<<10)
	for id := range uint64(len(l.data)) / l.pageSize {
		l.try(func() {
			page := l.page(id)
			must(le.Uint16(page[8:]) == leafPage)
			l.walk(page, 0, func(number, shard []byte) { l.readShard(UnknownDirectory, number, shard) })
		})
	}
	found := slices.DeleteFunc(l.Sessions[UnknownDirectory], func(s transcript.Session) bool { return reached[s.ID] })
	delete(l.Sessions, UnknownDirectory)
	if len(l.incomplete) == 1 {
		l.Sessions[l.incomplete[0]] = append(l.Sessions[l.incomplete[0]], found...)
	} else if len(found) > 0 {
		l.Sessions[UnknownDirectory] = found
	}
}

// try turns a wrong checksum, or an index out of range, into a note of damage.
func (l *Ledger) try(read func()) {
	defer func() { l.Damaged = recover() != nil || l.Damaged }()
	read()
}

func must(condition bool) {
	if !condition {
		panic("damaged")
	}
}

// root is that of the later of the two sound meta pages, which begin the file.
func (l *Ledger) root() (page uint64) {
	var latest uint64
	sound := 0
	for _, start := range []int{0, 4 << 10, 16 << 10, 64 << 10} { // the second is at the size of a page
		if len(l.data) < start+pageHeader+64 {
			break
		}
		meta, sum := l.data[start+pageHeader:], fnv.New64a()
		if sum.Write(meta[:56]); sum.Sum64() == le.Uint64(meta[56:]) {
			if sound++; le.Uint64(meta[48:]) >= latest {
				l.pageSize, page, latest = uint64(le.Uint32(meta[8:])), le.Uint64(meta[16:]), le.Uint64(meta[48:])
			}
		}
	}
	must(sound > 0)
	l.Damaged = sound < 2 // the other may have been the later
	return page
}

func (l *Ledger) page(id uint64) []byte {
	page := l.data[id*l.pageSize:]
	must(le.Uint64(page) == id)
	return page
}

func (l *Ledger) walkBucket(bucket []byte, visit func(key, value []byte)) {
	if root := le.Uint64(bucket); root != 0 {
		l.walk(l.page(root), 0, visit)
	} else {
		l.walk(bucket[bucketHeader:], 0, visit)
	}
}

func (l *Ledger) walk(page []byte, depth int, visit func(key, value []byte)) {
	kind := le.Uint16(page[8:])
	must(depth < maxDepth && (kind == branchPage || kind == leafPage))
	for i := range int(le.Uint16(page[10:])) {
		l.try(func() {
			element := page[pageHeader+i*elementSize:]
			if kind == branchPage {
				l.walk(l.page(le.Uint64(element[8:])), depth+1, visit)
				return
			}
			key, keySize := element[le.Uint32(element[4:]):], le.Uint32(element[8:])
			visit(key[:keySize], key[keySize:][:le.Uint32(element[12:])])
		})
	}
}

func (l *Ledger) readDirectory(projects, bucket []byte) {
	shards := 0
	defer func() {
		if shards != shardCount {
			l.incomplete = append(l.incomplete, string(projects))
		}
	}()
	l.walkBucket(bucket, func(key, value []byte) {
		switch string(key) {
		case "name":
			verified(projects, value)
		case "sessions":
			l.walkBucket(value, func(number, shard []byte) {
				shards++
				l.readShard(string(projects), number, shard)
			})
		}
	})
	must(shards == shardCount)
}

// readShard takes the length of a table, the table of (key, last activity, end of the session), its checksum, and the sessions.
func (l *Ledger) readShard(projects string, number, shard []byte) {
	tableEnd := 4 + le.Uint32(shard)
	sessions := shard[tableEnd+crc32.Size:]
	var start uint64
	for table := shard[4:tableEnd]; len(table) > 0; table = table[shardRow:] {
		end := le.Uint64(table[16:])
		l.try(func() {
			l.Sessions[projects] = append(l.Sessions[projects], readSession(verified(nil, sessions[start:end])))
		})
		start = end
	}
	verified(number, shard[:tableEnd+crc32.Size])
}

// verified is a value without the checksum, of its key and itself, that ends it.
func verified(key, value []byte) []byte {
	end, castagnoli := len(value)-crc32.Size, crc32.MakeTable(crc32.Castagnoli)
	must(binary.BigEndian.Uint32(value[end:]) == crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value[:end]))
	return value[:end]
}
