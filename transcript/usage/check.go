package usage

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A Comparison sets our cost for one model in one session beside Claude Code's own.
type Comparison struct {
	Session string
	Time    time.Time // of Claude Code's total
	Model   string
	Ours    Totals
	// HiddenUSD is the part of ours that has no row in a transcript.
	HiddenUSD float64
	Theirs    transcript.ModelState
}

// A Verdict explains a [Comparison], in words fit to show.
type Verdict string

const (
	Agrees       Verdict = "agrees"
	NoPrice      Verdict = "we have no price"
	PricesDiffer Verdict = "same tokens, other prices"
	// OtherCalls are calls after the total was written, a compaction on the server, or a reply by another model than was asked for.
	OtherCalls Verdict = "other calls counted"
)

// Verdict takes amounts within a hundredth of a cent to agree.
func (c Comparison) Verdict() Verdict {
	switch {
	case c.Ours.Unpriced > 0:
		return NoPrice
	case math.Abs(c.Ours.USD-c.Theirs.USD) < roundingUSD:
		return Agrees
	case c.Ours.Total() == c.Theirs.Total():
		return PricesDiffer
	}
	return OtherCalls
}

// Compare covers the sessions for which Claude Code has written a total, oldest
// first. It leaves out forks, as their totals include their parents'.
func Compare(sessions []transcript.Session, table *models.Table) []Comparison {
	p := newPricer(table, Calculate)
	var all []Comparison
	for i := range sessions {
		s := &sessions[i]
		if s.CostState == nil || s.Forked {
			continue
		}
		first := len(all)
		line := func(model string) *Comparison {
			model = p.identity(model)
			if i := slices.IndexFunc(all[first:], func(c Comparison) bool { return c.Model == model }); i >= 0 {
				return &all[first+i]
			}
			all = append(all, Comparison{Session: s.ID, Time: s.CostState.Time, Model: model})
			return &all[len(all)-1]
		}
		for _, state := range s.CostState.Models {
			c := line(cmp.Or(state.Model, unknownModel))
			c.Theirs.Model = state.Model
			c.Theirs.Add(state.Tokens)
			c.Theirs.USD += state.USD
		}
		for _, call := range p.session(nil, s) {
			c := line(call.Model)
			c.Ours.add(&call)
			if call.Source == transcript.Hidden {
				c.HiddenUSD += call.USD
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Comparison) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Session, b.Session)) })
	return all
}
