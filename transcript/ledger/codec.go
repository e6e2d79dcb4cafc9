package ledger

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Values are varints and length-prefixed strings, because decoding JSON would
// take a report ten times as long as all else. Changing them changes formatVersion.

// seal appends a checksum of key and value. bbolt checks only its own two first pages.
func seal(key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, checksum(key, value))
}

// sealed is what has been written since the last time, in memory of just its size.
func (e *encoder) sealed(key []byte) []byte {
	value := seal(key, e.data)
	e.data, e.names = value[:0], e.names[:0]
	return slices.Clone(value)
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

func (e *encoder) session(s *transcript.Session) {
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
}

func decodeLastActivity(value []byte) time.Time { return (&decoder{data: value}).time() }

// decodeSession overwrites spare, if that has room for the calls.
func decodeSession(value []byte, spare []transcript.Call) (s transcript.Session) {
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
	count := int(d.number())
	s.Calls = slices.Grow(spare[:0], count)[:count]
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
	return s
}

func (e *encoder) cursor(c *cursor) {
	e.stamp(c.stamp)
	e.number(c.Offset)
	e.number(c.Damaged)
	e.number(int64(c.sample))
	e.text(c.Directory)
	e.text(c.SentModel)
	e.flags(c.unsure, c.CRLines)
}

func decodeCursor(value []byte) (c cursor) {
	d := &decoder{data: value}
	c.stamp = d.stamp()
	c.Offset, c.Damaged, c.sample = d.number(), d.number(), uint32(d.number())
	c.Directory, c.SentModel = d.text(), d.text()
	c.unsure, c.CRLines = d.flags()
	return c
}

func (e *encoder) listings(l *listings) {
	e.time(l.since)
	e.count(len(l.Listings))
	for dir, listing := range l.Listings {
		e.text(dir)
		e.stamp(listing.Stamp)
		e.text(listing.Names)
	}
}

func decodeListings(value []byte) listings {
	d := &decoder{data: value}
	since, count := d.time(), d.number()
	l := listings{make(transcript.Listings, count), since}
	for range count {
		dir := d.text()
		l.Listings[dir] = transcript.Listing{Stamp: d.stamp(), Names: d.text()}
	}
	return l
}
