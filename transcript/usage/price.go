package usage

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A Mode says what to do with the cost that OpenCode, and early versions of Claude Code, write into each row.
type Mode string

const (
	Auto      Mode = "auto"      // use it only for a model that the table lacks
	Calculate Mode = "calculate" // ignore it
	Display   Mode = "display"   // use nothing else: every other call is unpriced
)

const (
	unknownModel = "unknown"
	// Amounts within roundingUSD of each other agree.
	roundingUSD = 0.0001
)

// Price values each session's calls, which must be oldest first, by the prices of
// their day. It adds the calls that are known only from Claude Code's own total.
func Price(sessions []transcript.Session, table *models.Table, mode Mode) History {
	price := Pricer(table, mode)
	history := make(History, 0, len(sessions))
	for i := range sessions {
		if session, billed := price(&sessions[i]); billed {
			history = append(history, session)
		}
	}
	return history
}

// Pricer is [Price] for one session at a time, on any goroutine, as ledger.ReadAs wants it.
// It is false for a session in which nothing was billed.
func Pricer(table *models.Table, mode Mode) func(*transcript.Session) (Session, bool) {
	return pricerWith(table, mode, func(p *pricer, s *transcript.Session) []Call { return p.session(nil, s) })
}

func pricerWith(table *models.Table, mode Mode, price func(*pricer, *transcript.Session) []Call) func(*transcript.Session) (Session, bool) {
	idle := sync.Pool{New: func() any { return newPricer(table, mode) }}
	return func(s *transcript.Session) (Session, bool) {
		p := idle.Get().(*pricer)
		defer idle.Put(p)
		calls := price(p, s)
		return Session{cmp.Or(s.Agent, transcript.Claude.Name), s.ID, s.Place.Folder, s.Place.Directory, calls, s.Compactions}, len(calls) > 0
	}
}

// Cost is what a call of this model, speed and region would cost with other
// tokens, such as its context written to a cold cache. It is false for an unknown model.
func (c Call) Cost(table *models.Table, tokens transcript.Tokens, at time.Time) (usd float64, ok bool) {
	model, ok := table.Lookup(c.Model)
	if !ok {
		return 0, false
	}
	return model.Cost(c.billed(tokens), at), true
}

func (c *Call) billed(t transcript.Tokens) models.Usage {
	return models.Usage{Input: t.Input, Output: t.Output, CacheRead: t.CacheRead, CacheWrite5m: t.CacheWrite5m,
		CacheWrite1h: t.CacheWrite1h, WebSearches: t.WebSearches, Fast: c.Fast, USOnly: c.USOnly}
}

type pricer struct {
	table *models.Table
	mode  Mode
	known map[string]*models.Model // nil for an unknown id

	lastID string
	last   *models.Model

	calls []Call // see [DayPricer]
}

func newPricer(table *models.Table, mode Mode) *pricer {
	return &pricer{table: table, mode: mode, known: map[string]*models.Model{}}
}

func (p *pricer) lookup(id string) *models.Model {
	if id != p.lastID {
		model, seen := p.known[id]
		if !seen {
			model, _ = p.table.Lookup(id)
			p.known[id] = model
		}
		p.lastID, p.last = id, model
	}
	return p.last
}

// session overwrites calls, if they have room.
func (p *pricer) session(calls []Call, s *transcript.Session) []Call {
	count := len(s.Calls)
	if s.CostState != nil {
		count += len(s.CostState.Models)
	}
	for i := range s.Calls {
		count += len(s.Calls[i].Steps)
	}
	calls = slices.Grow(calls[:0], count)
	for i := range s.Calls {
		calls = p.appendCall(calls, &s.Calls[i], s.Refusals)
	}
	if hidden := p.hidden(s, calls); len(hidden) > 0 {
		calls = slices.Insert(calls, firstAt(calls, hidden[0].Time.Add(1)), hidden...)
	}
	p.markUnrecordedRefusals(s, calls)
	return calls
}

// appendCall appends the call itself, then each step that is billed on top.
func (p *pricer) appendCall(calls []Call, c *transcript.Call, refusals []transcript.Refusal) []Call {
	// It is filled in its place, as copying it there would take as long as pricing it.
	calls = slices.Grow(calls, 1)[:len(calls)+1]
	own := &calls[len(calls)-1]
	*own = Call{}
	own.Time, own.Model, own.Tokens, own.Context, own.Source = c.Time, c.Model, c.Tokens, c.Context(), c.Source
	own.Fast, own.USOnly, own.CacheMinutes, own.Partial = c.Fast, c.USOnly, c.CacheMinutes, c.Partial
	model := p.lookup(c.Model)
	if model == nil {
		if model = p.lookup(c.Requested); model != nil || c.Model == "" {
			own.Model = cmp.Or(c.Requested, unknownModel)
		}
	}
	switch {
	case c.RecordedUSD > 0 && (p.mode == Display || p.mode == Auto && model == nil):
		own.USD = c.RecordedUSD
	case model == nil || p.mode == Display:
		own.Unpriced = true
	default:
		own.USD = replyCost(model, own, c.Steps)
	}
	name := own.Model
	if c.Free || c.Tokens == (transcript.Tokens{}) {
		calls = calls[:len(calls)-1]
	}

	for _, step := range c.Steps {
		if step.Source == transcript.Reply || step.Tokens == (transcript.Tokens{}) {
			continue
		}
		extra := Call{Time: c.Time, Model: cmp.Or(step.Model, name), Tokens: step.Tokens, Context: step.Prompt(),
			Source: step.Source, Fast: c.Fast && step.Source != transcript.Advisor, USOnly: c.USOnly, step: true}
		billed, known := step.Billed()
		if !known {
			refusal, told := p.refusalOf(refusals, extra.Model, c.Time)
			if billed = told && !refusal.Free; !told && len(calls) > 0 {
				calls[len(calls)-1].Partial = true
			}
		}
		if !billed {
			continue
		}
		if model := p.lookup(extra.Model); model == nil || p.mode == Display {
			extra.Unpriced = true
		} else {
			extra.USD = model.Cost(extra.billed(extra.Tokens), c.Time)
		}
		calls = append(calls, extra)
	}
	return calls
}

// replyCost judges each step alone against a long-prompt threshold, which their sum could cross when none does.
func replyCost(model *models.Model, c *Call, steps []transcript.Step) float64 {
	if len(steps) == 0 {
		return model.Cost(c.billed(c.Tokens), c.Time)
	}
	var sum transcript.Tokens
	var usd float64
	for _, step := range steps {
		if step.Source == transcript.Reply {
			step.WebSearches = 0
			sum.Add(step.Tokens)
			usd += model.Cost(c.billed(step.Tokens), c.Time)
		}
	}
	if sum.WebSearches = c.WebSearches; sum != c.Tokens || model.PriceAt(c.Time).LongPrompt.Above == 0 {
		return model.Cost(c.billed(c.Tokens), c.Time)
	}
	return usd + model.Cost(c.billed(transcript.Tokens{WebSearches: c.WebSearches}), c.Time)
}
