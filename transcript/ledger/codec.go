package ledger

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Values are varints and length-prefixed strings, because decoding JSON would
// take a report ten times as long as all else. Changing them changes formatVersion.

// seal appends a checksum of key and value. bbolt checks only its own two first pages.
func seal(key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, checksum(key, value))
}

func unseal(key, sealed []byte) []byte {
	end := len(sealed) - crc32.Size
	mustHold(end >= 0 && binary.BigEndian.Uint32(sealed[end:]) == checksum(key, sealed[:end]), "a checksum is wrong")
	return sealed[:end]
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value)
}

// lastActivity is zero for a session with nothing billed. Its calls must be sorted.
func lastActivity(s *transcript.Session) (last time.Time) {
	if len(s.Calls) > 0 {
		last = s.Calls[len(s.Calls)-1].Time
	}
	if s.CostState != nil && s.CostState.Time.After(last) {
		last = s.CostState.Time
	}
	return last
}

func encodeSession(s *transcript.Session) []byte {
	e := &encoder{data: make([]byte, 0, 256+32*len(s.Calls)), names: map[string]int{}}
	e.time(lastActivity(s))
	e.text(s.ID)
	e.text(s.Place.Folder)
	e.text(s.Place.Directory)
	e.number(int64(s.Place.Evidence))
	e.flags(s.Forked, s.CostState != nil)
	if state := s.CostState; state != nil {
		e.time(state.Time)
		e.count(len(state.Models))
		for _, m := range state.Models {
			e.name(m.Model)
			e.tokens(m.Tokens)
			e.float(m.USD)
		}
	}
	e.count(len(s.Compactions))
	for _, c := range s.Compactions {
		e.time(c.Time)
		e.flags(c.Auto, false)
		e.number(c.Before)
		e.number(c.After)
	}
	e.count(len(s.Calls))
	for i := range s.Calls {
		c := &s.Calls[i]
		e.fixed(c.ID)
		e.time(c.Time)
		e.name(string(c.Source))
		e.name(c.Model)
		e.name(c.Requested)
		e.tokens(c.Tokens)
		e.float(c.RecordedUSD)
		e.flags(c.Fast, c.USOnly)
		e.number(int64(c.CacheMinutes))
		e.count(len(c.Steps))
		for _, step := range c.Steps {
			e.name(string(step.Source))
			e.name(step.Model)
			e.tokens(step.Tokens)
		}
	}
	return e.data
}

func decodeLastActivity(value []byte) time.Time { return (&decoder{data: value}).time() }

func decodeSession(value []byte) (s transcript.Session) {
	d := &decoder{data: value}
	d.time()
	s.ID = d.text()
	s.Place = transcript.Place{Folder: d.text(), Directory: d.text(), Evidence: uint8(d.number())}
	var closed bool
	if s.Forked, closed = d.flags(); closed {
		s.CostState = &transcript.CostState{Time: d.time()}
		for range d.number() {
			s.CostState.Models = append(s.CostState.Models, transcript.ModelState{Model: d.name(), Tokens: d.tokens(), USD: d.float()})
		}
	}
	for range d.number() {
		c := transcript.Compaction{Time: d.time()}
		c.Auto, _ = d.flags()
		c.Before, c.After = d.number(), d.number()
		s.Compactions = append(s.Compactions, c)
	}
	if count := d.number(); count > 0 {
		s.Calls = make([]transcript.Call, count)
	}
	for i := range s.Calls {
		c := &s.Calls[i]
		c.ID, c.Time = d.fixed(), d.time()
		c.Source, c.Model, c.Requested = transcript.Source(d.name()), d.name(), d.name()
		c.Tokens, c.RecordedUSD = d.tokens(), d.float()
		c.Fast, c.USOnly = d.flags()
		c.CacheMinutes = uint8(d.number())
		for range d.number() {
			c.Steps = append(c.Steps, transcript.Step{Source: transcript.Source(d.name()), Model: d.name(), Tokens: d.tokens()})
		}
	}
	return s
}

func encodeCursor(c cursor) []byte {
	e := &encoder{}
	for _, n := range []int64{c.stamp.Size, int64(c.stamp.Inode), c.stamp.Changed, c.Offset, c.Damaged, int64(c.sample)} {
		e.number(n)
	}
	e.text(c.Directory)
	e.text(c.SentModel)
	e.flags(c.unsure, false)
	return e.data
}

func decodeCursor(value []byte) (c cursor) {
	d := &decoder{data: value}
	c.stamp = transcript.Stamp{Size: d.number(), Inode: uint64(d.number()), Changed: d.number()}
	c.Offset, c.Damaged, c.sample = d.number(), d.number(), uint32(d.number())
	c.Directory, c.SentModel = d.text(), d.text()
	c.unsure, _ = d.flags()
	return c
}

type encoder struct {
	data  []byte
	names map[string]int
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
	number, known := e.names[s]
	if known {
		e.count(number)
		return
	}
	e.count(len(e.names))
	e.names[s] = len(e.names)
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

// A decoder trusts its data, which has passed its checksum.
type decoder struct {
	data  []byte
	at    int
	names []string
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

func (d *decoder) text() string {
	length := int(d.number())
	d.at += length
	return string(d.data[d.at-length : d.at])
}

func (d *decoder) name() string {
	number := int(d.number())
	if number == len(d.names) {
		d.names = append(d.names, d.text())
	}
	return d.names[number]
}

func (d *decoder) flags() (first, second bool) {
	bits := d.number()
	return bits&1 != 0, bits&2 != 0
}

func (d *decoder) tokens() transcript.Tokens {
	return transcript.Tokens{Input: d.number(), Output: d.number(), CacheRead: d.number(),
		CacheWrite5m: d.number(), CacheWrite1h: d.number(), WebSearches: d.number()}
}
