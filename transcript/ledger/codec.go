package ledger

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Values are varints and length-prefixed strings, because decoding JSON would
// take a report ten times as long as all else. Changing them changes formatVersion.

const checksumSize = crc32.Size

// castagnoli is the checksum that processors compute themselves, also for a few bytes.
var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// withChecksum appends a checksum of key and of the value that begins at start. bbolt checks only its own two first pages.
func withChecksum(key, data []byte, start int) []byte {
	return binary.BigEndian.AppendUint32(data, checksum(key, data[start:]))
}

func verified(key, checksummed []byte) []byte {
	end := len(checksummed) - checksumSize
	mustHold(end >= 0 && binary.BigEndian.Uint32(checksummed[end:]) == checksum(key, checksummed[:end]), "a checksum is wrong")
	return checksummed[:end]
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli()), castagnoli(), value)
}

// lastActivity is in Unix milliseconds, and 0 for a session with nothing billed. Its calls must be sorted.
func lastActivity(s *transcript.Session) uint64 {
	var last int64
	if len(s.Calls) > 0 {
		last = s.Calls[len(s.Calls)-1].Time.UnixMilli()
	}
	if s.CostState != nil {
		last = max(last, s.CostState.Time.UnixMilli())
	}
	return uint64(max(last, 0))
}

// session appends a value that is checksummed by itself, so that it can be saved from a damaged shard.
func (e *encoder) session(s *transcript.Session) {
	start := len(e.data)
	e.names = e.names[:0]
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
	e.data = withChecksum(nil, e.data, start)
}

// session overwrites s, and its Calls if they have room.
func (d *decoder) session(value []byte, s *transcript.Session) {
	d.data, d.at, d.names = verified(nil, value), 0, d.names[:0]
	*s = transcript.Session{ID: d.text(), Calls: s.Calls}
	s.Place = transcript.Place{Folder: d.sharedText(), Directory: d.sharedText(), Evidence: uint8(d.number())}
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
	count := int(d.number())
	s.Calls = slices.Grow(s.Calls[:0], count)[:count]
	for i := range s.Calls {
		c := &s.Calls[i]
		c.ID, c.Time = d.fixed(), d.time()
		c.Source, c.Model, c.Requested = transcript.Source(d.name()), d.name(), d.name()
		c.Tokens, c.RecordedUSD = d.tokens(), d.float()
		c.Fast, c.USOnly = d.flags()
		c.CacheMinutes, c.Steps = uint8(d.number()), nil
		for range d.number() {
			c.Steps = append(c.Steps, transcript.Step{Source: transcript.Source(d.name()), Model: d.name(), Tokens: d.tokens()})
		}
	}
}

func (e *encoder) cursor(c *cursor) []byte {
	e.data = e.data[:0]
	e.stamp(c.stamp)
	e.number(c.Offset)
	e.number(c.Damaged)
	e.flags(c.unsure, false)
	e.number(int64(c.sample))
	e.text(c.State)
	return slices.Clone(e.data)
}

// decodeCursor is the zero cursor for a file that has none.
func decodeCursor(note []byte) (c cursor) {
	if d := (decoder{data: note}); len(note) > 0 {
		d.cursorStart(&c)
		c.sample, c.State = uint32(d.number()), d.text()
	}
	return c
}

// decodeCursorStart is as much of a cursor as tells whether its file has to be read.
func decodeCursorStart(note []byte) (c cursor) {
	if d := (decoder{data: note}); len(note) > 0 {
		d.cursorStart(&c)
	}
	return c
}

func (d *decoder) cursorStart(c *cursor) {
	c.stamp, c.Offset, c.Damaged = d.stamp(), d.number(), d.number()
	c.unsure, _ = d.flags()
}
