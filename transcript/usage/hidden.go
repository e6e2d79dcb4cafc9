package usage

import (
	"cmp"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// hidden is what Claude Code's own total for a session has beyond its rows, as
// one call for each model: titles, side questions and the calls behind web searches.
func (p *pricer) hidden(s *transcript.Session) []Call {
	if s.CostState == nil || s.Forked {
		return nil
	}
	var calls []Call
	byModel := map[string]int{} // any spelling -> index in calls, or -1
	index := func(model string) int {
		i, seen := byModel[model]
		if !seen {
			i = slices.IndexFunc(calls, func(c Call) bool { return p.identity(c.Model) == p.identity(model) })
			byModel[model] = i
		}
		return i
	}
	for _, state := range s.CostState.Models {
		if i := index(state.Model); i >= 0 {
			calls[i].Add(state.Tokens)
			continue
		}
		byModel[state.Model] = len(calls)
		plain, _ := models.CutLongContext(state.Model)
		calls = append(calls, Call{Time: s.CostState.Time, Model: plain, Tokens: state.Tokens, Source: transcript.Hidden})
	}

	// The total is keyed by the model asked for, and a gateway can answer with another.
	// Rows that match no key are taken from whichever model has tokens left, so they never count twice.
	owned := make([]transcript.Tokens, len(calls))
	var unmatched transcript.Tokens
	own := func(t transcript.Tokens, asked, answered string) {
		if i := index(asked); i >= 0 {
			owned[i].Add(t)
		} else if i := index(answered); i >= 0 {
			owned[i].Add(t)
		} else {
			unmatched.Add(t)
		}
	}
	usOnly := len(s.Calls) > 0
	var run transcript.Tokens // of neighbouring calls to one model
	for i := range s.Calls {
		c := &s.Calls[i]
		asked := cmp.Or(c.Requested, c.Model)
		if run.Add(c.Tokens); i+1 == len(s.Calls) || s.Calls[i+1].Model != c.Model || s.Calls[i+1].Requested != c.Requested {
			own(run, asked, c.Model)
			run = transcript.Tokens{}
		}
		usOnly = usOnly && c.USOnly
		for _, step := range c.Steps {
			// Claude Code's total lacks the compactions that the server made.
			if step.Source == transcript.Advisor || step.Source == transcript.Attempt {
				own(step.Tokens, cmp.Or(step.Model, asked), c.Model)
			}
		}
	}

	for i := range calls {
		c := &calls[i]
		takeFrom(&c.Tokens, &owned[i])
		takeFrom(&c.Tokens, &unmatched)
		c.USOnly = usOnly
		model := p.lookup(c.Model)
		if c.Unpriced = model == nil || p.mode == Display; !c.Unpriced {
			// These are many small calls, so their sum must not earn a long prompt's rates.
			price := *model.PriceAt(c.Time)
			price.LongPrompt = models.Tier{}
			c.USD = (&models.Model{Prices: []models.Price{price}}).Cost(c.billed(c.Tokens), c.Time)
		}
	}
	return slices.DeleteFunc(calls, func(c Call) bool { return c.Tokens == transcript.Tokens{} })
}

// identity is the same for all spellings of a model.
func (p *pricer) identity(id string) string {
	if model := p.lookup(id); model != nil {
		return model.ID
	}
	return models.Canonical(id)
}

// takeFrom lowers both by what they have in common, counter by counter.
func takeFrom(a, b *transcript.Tokens) {
	for _, pair := range [][2]*int64{
		{&a.Input, &b.Input}, {&a.Output, &b.Output}, {&a.CacheRead, &b.CacheRead}, {&a.WebSearches, &b.WebSearches},
		{&a.CacheWrite5m, &b.CacheWrite5m}, {&a.CacheWrite1h, &b.CacheWrite1h},
		// The two sides can disagree about a write's lifetime.
		{&a.CacheWrite5m, &b.CacheWrite1h}, {&a.CacheWrite1h, &b.CacheWrite5m},
	} {
		common := min(*pair[0], *pair[1])
		*pair[0] -= common
		*pair[1] -= common
	}
}
