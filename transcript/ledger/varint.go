package ledger

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

type encoder struct {
	data  []byte
	names []string // a session has only a handful
}

func (e *encoder) number(n int64)   { e.data = binary.AppendUvarint(e.data, uint64(n)) }
func (e *encoder) count(n int)      { e.number(int64(n)) }
func (e *encoder) fixed(n uint64)   { e.data = binary.LittleEndian.AppendUint64(e.data, n) }
func (e *encoder) time(t time.Time) { e.fixed(uint64(t.UnixMilli())) }
func (e *encoder) float(f float64)  { e.number(int64(math.Float64bits(f))) }

func (e *encoder) text(s string) {
	e.count(len(s))
	e.data = append(e.data, s...)
}

// name writes a string once, and after that its number.
func (e *encoder) name(s string) {
	if number := slices.Index(e.names, s); number >= 0 {
		e.count(number)
		return
	}
	e.count(len(e.names))
	e.names = append(e.names, s)
	e.text(s)
}

func (e *encoder) flags(first, second bool) {
	var bits int64
	if first {
		bits |= 1
	}
	if second {
		bits |= 2
	}
	e.number(bits)
}

func (e *encoder) tokens(t transcript.Tokens) {
	for _, n := range [...]int64{t.Input, t.Output, t.CacheRead, t.CacheWrite5m, t.CacheWrite1h, t.WebSearches} {
		e.number(n)
	}
}

func (e *encoder) stamp(s walk.Stamp) {
	e.number(s.Size)
	e.number(int64(s.Inode))
	e.number(s.Changed)
}

// A decoder trusts its data, which has passed its checksum.
type decoder struct {
	data   []byte
	at     int
	names  []string
	shared map[string]string
}

func (d *decoder) number() (n int64) {
	for shift := 0; ; shift += 7 {
		b := d.data[d.at]
		d.at++
		n |= int64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			return n
		}
	}
}

func (d *decoder) fixed() uint64 {
	d.at += 8
	return binary.LittleEndian.Uint64(d.data[d.at-8:])
}

func (d *decoder) time() time.Time { return time.UnixMilli(int64(d.fixed())).UTC() }
func (d *decoder) float() float64  { return math.Float64frombits(uint64(d.number())) }

func (d *decoder) bytes() []byte {
	length := int(d.number())
	d.at += length
	return d.data[d.at-length : d.at]
}

func (d *decoder) text() string { return string(d.bytes()) }

// sharedText is for what many sessions repeat.
func (d *decoder) sharedText() string {
	bytes := d.bytes()
	text, seen := d.shared[string(bytes)]
	if !seen {
		if d.shared == nil {
			d.shared = map[string]string{}
		}
		text = string(bytes)
		d.shared[text] = text
	}
	return text
}

func (d *decoder) name() string {
	number := int(d.number())
	if number == len(d.names) {
		d.names = append(d.names, d.sharedText())
	}
	return d.names[number]
}

func (d *decoder) flags() (first, second bool) {
	bits := d.number()
	return bits&1 != 0, bits&2 != 0
}

func (d *decoder) stamp() walk.Stamp {
	return walk.Stamp{Size: d.number(), Inode: uint64(d.number()), Changed: d.number()}
}

func (d *decoder) tokens() transcript.Tokens {
	return transcript.Tokens{Input: d.number(), Output: d.number(), CacheRead: d.number(),
		CacheWrite5m: d.number(), CacheWrite1h: d.number(), WebSearches: d.number()}
}
