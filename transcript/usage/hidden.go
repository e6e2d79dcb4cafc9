package usage

import (
	"cmp"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// hidden is what Claude Code's own total for a session has beyond its rows, as
// one call for each model: titles, side questions and the calls behind web searches.
// Rows are the session's other calls, priced.
func (p *pricer) hidden(s *transcript.Session, rows []Call) []Call {
	if s.CostState == nil || s.Forked {
		return nil
	}
	inTotal := s.Calls[:countInTotal(s)]
	if len(inTotal) < len(s.Calls) {
		rows = rows[:firstAt(rows, s.Calls[len(inTotal)].Time)]
	}
	var calls []Call
	for _, rest := range p.beyondRows(s.CostState, inTotal) {
		exact := p.takeFreeRefusals(&rest, s)
		if rest.Tokens != (transcript.Tokens{}) {
			call := p.priceHidden(rest, s.CostState, rows)
			call.Partial = !exact
			calls = append(calls, call)
		}
	}
	// Dollars that come with no tokens can only be taken as they are, and only beside rows whose cost is known.
	if slices.ContainsFunc(s.CostState.Models, hasOnlyUSD) {
		own, known := costOf(rows, func(*Call) bool { return true })
		found, _ := costOf(calls, func(*Call) bool { return true })
		if usd := s.CostState.USD() - own - found; known && usd > roundingUSD && p.mode != Display {
			calls = append(calls, Call{Time: s.CostState.Time, Model: unknownModel, USD: usd, Source: transcript.Hidden})
		}
	}
	return calls
}

// countInTotal is how many of a session's calls Claude Code's total covers; the rest came after a resume.
// The total can be written just before the last reply that it covers, so a later call is in it for as long as it fits.
func countInTotal(s *transcript.Session) int {
	var total, sum transcript.Tokens
	for _, m := range s.CostState.Models {
		total.Add(m.Tokens)
	}
	for i := range s.Calls {
		sum.Add(s.Calls[i].Tokens)
		if sum.Input <= total.Input && sum.Output <= total.Output && sum.CacheRead <= total.CacheRead && sum.CacheWrite() <= total.CacheWrite() {
			continue
		}
		if s.Calls[i].Time.After(s.CostState.Time) {
			return i
		}
		break // A total that lacks earlier calls, as after a kill, cannot tell.
	}
	return len(s.Calls)
}

func hasOnlyUSD(m transcript.ModelState) bool { return m.USD > 0 && m.Tokens == transcript.Tokens{} }

// beyondRows is the total for each model, in whatever spellings, less the tokens of the rows. USD stays whole.
func (p *pricer) beyondRows(total *transcript.CostState, calls []transcript.Call) (totals []transcript.ModelState) {
	index := func(model string) int {
		return slices.IndexFunc(totals, func(m transcript.ModelState) bool { return p.sameModel(m.Model, model) })
	}
	for _, state := range total.Models {
		if i := index(state.Model); i >= 0 {
			totals[i].Add(state.Tokens)
			totals[i].USD += state.USD
		} else if state.Model != "" {
			totals = append(totals, state)
		}
	}

	// The total is keyed by the model asked for, and a gateway can answer with another.
	// Rows that match no key are taken from whichever model has tokens left, so they never count twice.
	owned := make([]transcript.Tokens, len(totals))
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
	var run transcript.Tokens // of neighbouring calls to one model
	for i := range calls {
		c := &calls[i]
		asked := cmp.Or(c.Requested, c.Model)
		if run.Add(c.Tokens); i+1 == len(calls) || calls[i+1].Model != c.Model || calls[i+1].Requested != c.Requested {
			own(run, asked, c.Model)
			run = transcript.Tokens{}
		}
		for _, step := range c.Steps {
			// Claude Code's total lacks the compactions that the server made.
			if step.Source == transcript.Advisor || step.Source == transcript.Attempt {
				own(step.Tokens, cmp.Or(step.Model, asked), c.Model)
			}
		}
	}
	for i := range totals {
		takeFrom(&totals[i].Tokens, &owned[i])
		takeFrom(&totals[i].Tokens, &unmatched)
	}
	return totals
}

// priceHidden goes by the table, so that a corrected price applies. The tokens do not tell how much of
// them was fast, US-only or in a long prompt: between those rates, Claude Code's own dollars decide.
func (p *pricer) priceHidden(rest transcript.ModelState, state *transcript.CostState, rows []Call) Call {
	name, _ := models.CutLongContext(rest.Model)
	call := Call{Time: state.Time, Model: name, Tokens: rest.Tokens, Source: transcript.Hidden}
	model := p.lookup(name)
	if call.Unpriced = model == nil || p.mode == Display; call.Unpriced {
		return call
	}
	call.USOnly = len(rows) > 0 && !slices.ContainsFunc(rows, func(c Call) bool { return !c.USOnly })
	short := *model.PriceAt(call.Time)
	short.LongPrompt = models.Tier{}
	least := (&models.Model{Prices: []models.Price{short}}).Cost(call.billed(call.Tokens), call.Time)

	costliest := call.billed(call.Tokens)
	costliest.Fast = slices.ContainsFunc(rows, func(c Call) bool { return c.Fast })
	costliest.USOnly = slices.ContainsFunc(rows, func(c Call) bool { return c.USOnly })
	own, _ := costOf(rows, func(c *Call) bool { return p.sameModel(c.Model, name) })
	call.USD = max(least, min(rest.USD-own, model.Cost(costliest, call.Time)))
	return call
}

// costOf sums the chosen calls as Claude Code's total does, without the compactions that the server made.
func costOf(calls []Call, chosen func(*Call) bool) (usd float64, known bool) {
	known = true
	for i := range calls {
		if c := &calls[i]; chosen(c) && !(c.step && c.Source == transcript.Compacting) {
			usd, known = usd+c.USD, known && !c.Unpriced
		}
	}
	return usd, known
}

func (p *pricer) sameModel(a, b string) bool { return a == b || p.identity(a) == p.identity(b) }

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
