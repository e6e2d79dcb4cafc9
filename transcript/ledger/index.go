package ledger

import (
	"math"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/codec"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/table"
)

// The kinds of row, in the first two bits of a key.
const (
	sessionRow   uint64 = iota << 62 // the id's hash; the last activity; an entry
	familyRow                        // a call's family; the key of a session that has such a call
	fileRow                          // the path's hash; the stamp's, or 0 to look again; a cursor
	directoryRow                     // the path's hash; nothing; its listing

	progressKey = math.MaxUint64
)

var (
	entryCodec     = codec.For[entry]()
	cursorCodec    = codec.For[cursor]()
	directoryCodec = codec.For[walk.Directory]()
	progressCodec  = codec.For[progress]()

	// A new field gives a new index by itself. Raise the number when logs that were read before should be read again.
	indexLayout = "1" + entryCodec.Layout() + cursorCodec.Layout() + directoryCodec.Layout() + progressCodec.Layout()
)

// An index holds the merged sessions of a record's first lines, and how far each log has been read.
type index struct {
	*table.Stack
	progress
	stored progress
	rows   [][]table.Row // in order; not yet pushed
}

type progress struct {
	Generation uint64
	Offset     int64
}

// An entry is a session, whose Calls are those that count.
type entry struct {
	transcript.Session
	Repeats    []repeat
	LoggedFork bool   // Forked as the logs have it. It is also set by a repeat that counts elsewhere
	Origin     uint64 // the identity of the first
	Mixed      bool   // it has had another origin too
}

type repeat struct {
	transcript.Call
	Standing standing
}

// A standing says whether a call counts.
type standing uint8

const (
	counts          standing = iota
	countsAsTwin             // under another ID
	countsElsewhere          // in another session, though this one's own total has it too
)

// openIndex gives an empty one for no dir.
func openIndex(dir string) *index {
	x := &index{Stack: new(table.Stack)}
	if dir != "" {
		x.Stack = table.Open(dir)
		load(x, progressCodec, new(codec.Memory), progressKey, &x.progress)
		x.stored = x.progress
	}
	return x
}

// Close leaves x empty.
func (x *index) Close() {
	x.Stack.Close()
	*x = index{Stack: x.Stack}
}

// flush makes the rows that were added last, and the progress, part of the stack.
func (x *index) flush() {
	if !slices.ContainsFunc(x.rows, func(rows []table.Row) bool { return len(rows) > 0 }) && x.progress == x.stored {
		return
	}
	x.Push(append(x.rows, []table.Row{{Key: progressKey, Value: encode(new(encoder), progressCodec, &x.progress)}})...)
	x.rows, x.stored = nil, x.progress
}

// An encoder is one core's memory for [encode].
type encoder struct {
	codec.Memory
	encoded []byte
}

func encode[T any](e *encoder, c codec.Codec[T], value *T) []byte {
	e.encoded = c.Append(&e.Memory, e.encoded[:0], value)
	return slices.Clone(e.encoded)
}

// load leaves value as it is if there is no sound row.
func load[T any](x *index, c codec.Codec[T], memory *codec.Memory, key uint64, value *T) {
	if row, ok := x.Get(key); ok && row.Value() != nil {
		c.Decode(memory, row.Value(), value)
	}
}

func keyOf(kind, hash uint64) uint64 { return kind | hash>>2 }

func sessionKey(id string) uint64 { return keyOf(sessionRow, hash(id)) }

// hash is FNV-1a, stirred so that the first bits depend on the last bytes.
func hash(texts ...string) uint64 {
	sum := uint64(14695981039346656037)
	for _, text := range texts {
		sum = hashOn(sum, text)
	}
	return sum
}

func hashOn(sum uint64, text string) uint64 {
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * 1099511628211
	}
	return stir(sum)
}

func stir(n uint64) uint64 { return (n ^ n>>32) * 0x9e3779b97f4a7c15 }

// asked are the sessions that q asks for and in which something was billed: by their keys, but for one that is only named.
func (x *index) asked(q Query) (rows []table.Found) {
	since := uint64(max(q.Since.UnixMilli(), 1))
	if !q.onlySession() {
		rows = x.Range(sessionRow, familyRow-1, since)
	}
	if named, ok := x.Get(sessionKey(q.Session)); ok && q.Session != "" && named.Tag > 0 && (q.onlySession() || named.Tag < since) {
		rows = append(rows, named)
	}
	return rows
}

// convertAll runs on every core. Each decodes into the same memory again and again,
// as touching new memory would take longer than the decoding does.
func convertAll[T any](rows []table.Found, convert func(*transcript.Session) (T, bool)) []T {
	type scratch struct {
		codec.Memory
		entry
	}
	// Room for the largest session at once costs only the pages that are used, and growing to it several times as many.
	const leastCallSize = 20
	room := 0
	for _, row := range rows {
		room = max(room, row.Size()/leastCallSize)
	}
	results, wanted := make([]T, len(rows)), make([]bool, len(rows))
	_ = parallel.Each(len(rows), 16, func(m *scratch, i int) error {
		if value := rows[i].Value(); value != nil {
			m.entry = entry{Session: transcript.Session{Calls: slices.Grow(m.Calls[:0], room)}, Repeats: m.Repeats[:0]}
			entryCodec.Decode(&m.Memory, value, &m.entry)
			results[i], wanted[i] = convert(&m.Session)
		}
		return nil
	})
	kept := results[:0]
	for i := range results {
		if wanted[i] {
			kept = append(kept, results[i])
		}
	}
	return kept
}
