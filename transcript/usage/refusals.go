package usage

import (
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// refusalOf finds Claude Code's notice of a fallback from a model, which it writes beside the reply.
func (p *pricer) refusalOf(refusals []transcript.Refusal, model string, at time.Time) (nearest transcript.Refusal, found bool) {
	distance := time.Hour // the longest reply
	for _, r := range refusals {
		if d := r.Time.Sub(at).Abs(); d < distance && p.sameModel(r.Model, model) {
			nearest, found, distance = r, true, d
		}
	}
	return nearest, found
}

// takeFreeRefusals lowers what Claude Code's total has beyond a model's rows by the prompts that were not billed.
// The total does not tell them apart. It is exact if they are all that there is; otherwise only the share
// of the billed refusals is kept, and other hidden calls to that model keep just their output.
func (p *pricer) takeFreeRefusals(rest *transcript.ModelState, s *transcript.Session) (exact bool) {
	var all, billed int64
	for _, r := range s.Refusals {
		if !r.Time.After(s.CostState.Time) && p.sameModel(r.Model, rest.Model) {
			if all++; !r.Free {
				billed++
			}
		}
	}
	if billed == all {
		return true
	}
	for _, count := range []*int64{&rest.Input, &rest.CacheRead, &rest.CacheWrite5m, &rest.CacheWrite1h} {
		*count = *count * billed / all
	}
	return billed == 0 && rest.Output == 0
}

// markUnrecordedRefusals marks the call after each billed refusal whose tokens are nowhere: it has no row, and no total covers it.
func (p *pricer) markUnrecordedRefusals(s *transcript.Session, calls []Call) {
	for _, r := range s.Refusals {
		if r.Free || len(calls) == 0 || s.CostState != nil && !r.Time.After(s.CostState.Time) {
			continue
		}
		next := firstAt(calls, r.Time)
		recorded := false
		for _, c := range calls[max(next-2, 0):min(next+2, len(calls))] {
			recorded = recorded || p.sameModel(c.Model, r.Model) && (c.Source == transcript.Attempt || c.Output == 0)
		}
		if !recorded {
			calls[min(next, len(calls)-1)].Partial = true
		}
	}
}
