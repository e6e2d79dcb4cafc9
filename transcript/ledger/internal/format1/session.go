package format1

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func readSession(data []byte) transcript.Session {
	d := &decoder{data: data}
	s := transcript.Session{Agent: transcript.Claude.Name, ID: d.text()}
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
	for range d.number() {
		c := transcript.Call{ID: d.fixed(), Time: d.time(), Source: transcript.Source(d.name()),
			Model: d.name(), Requested: d.name(), Tokens: d.tokens(), RecordedUSD: d.float()}
		c.Fast, c.USOnly = d.flags()
		c.CacheMinutes = uint8(d.number())
		for range d.number() {
			c.Steps = append(c.Steps, transcript.Step{Source: transcript.Source(d.name()), Model: d.name(), Tokens: d.tokens()})
		}
		s.Calls = append(s.Calls, c)
	}
	return s
}

type decoder struct {
	data  []byte
	names []string
}

func (d *decoder) take(count int) (taken []byte) {
	taken, d.data = d.data[:count], d.data[count:]
	return taken
}

func (d *decoder) number() int64 {
	n, size := binary.Uvarint(d.data)
	d.take(size)
	return int64(n)
}

func (d *decoder) fixed() uint64   { return le.Uint64(d.take(8)) }
func (d *decoder) time() time.Time { return time.UnixMilli(int64(d.fixed())).UTC() }
func (d *decoder) float() float64  { return math.Float64frombits(uint64(d.number())) }
func (d *decoder) text() string    { return string(d.take(int(d.number()))) }

// name is a string that is written once, and after that by its number.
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
