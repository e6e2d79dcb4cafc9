package usage

import (
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// DayPricer is [Pricer] for sums over whole days of a time zone, which then take far less time and memory.
// It joins the calls that a [Summary] of a day would put on one line, so its results are no use for blocks or replies.
func DayPricer(table *models.Table, mode Mode, zone *time.Location) func(*transcript.Session) (Session, bool) {
	return pricerWith(table, mode, func(p *pricer, s *transcript.Session) []Call {
		p.calls = p.session(slices.Grow(p.calls[:0], cap(s.Calls)), s)
		return slices.Clone(joinByDay(p.calls, zone))
	})
}

// joinByDay overwrites calls. The last of each day stays apart, for its time.
func joinByDay(calls []Call, zone *time.Location) []Call {
	joined := calls[:0]
	for len(calls) > 1 {
		count := max(firstAt(calls, DaysAgo(calls[0].Time.In(zone), -1)), 1)
		day := len(joined)
		for i := range calls[:count-1] {
			c, line := &calls[i], day
			for line < len(joined) && !joined[line].joins(c) {
				line++
			}
			if line == len(joined) {
				joined = append(joined, *c)
				continue
			}
			joined[line].Add(c.Tokens)
			joined[line].USD += c.USD
			joined[line].more++
		}
		joined, calls = append(joined, calls[count-1]), calls[count:]
	}
	return append(joined, calls...)
}

func (c *Call) joins(other *Call) bool {
	return c.Model == other.Model && c.Source == other.Source && c.Fast == other.Fast && c.Unpriced == other.Unpriced && c.Partial == other.Partial
}
