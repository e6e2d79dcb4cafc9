package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Correction adds a model or changes one. What it leaves out stays as it was.
type Correction struct {
	Name      string        `json:"name,omitempty"`
	Window    int           `json:"window,omitempty"`
	Spellings []string      `json:"spellings,omitempty"`
	Prices    []PriceChange `json:"prices,omitempty"`
}

// A PriceChange sets parts of a [Price] from a UTC day on, or for all time when From is empty.
type PriceChange struct {
	From string `json:"from,omitempty"` // YYYY-MM-DD
	RatesChange
	LongPrompt *TierChange `json:"longPrompt,omitempty"`
	Fast       *float64    `json:"fast,omitempty"`
	USOnly     *float64    `json:"usOnly,omitempty"`
	WebSearch  *float64    `json:"webSearch,omitempty"`
}

// A TierChange sets parts of a [Tier]. An Above of 0 removes the tier.
type TierChange struct {
	Above *int64 `json:"above,omitempty"`
	RatesChange
}

// A RatesChange sets parts of [Rates]. Cache writes follow a new Input unless they are set too.
type RatesChange struct {
	Input        *float64 `json:"input,omitempty"`
	Output       *float64 `json:"output,omitempty"`
	CacheRead    *float64 `json:"cacheRead,omitempty"`
	CacheWrite5m *float64 `json:"cacheWrite5m,omitempty"`
	CacheWrite1h *float64 `json:"cacheWrite1h,omitempty"`
}

var errIncomplete = errors.New(`give "input", "output" and "cacheRead", in dollars per million tokens`)

func (t *Table) correct(id string, c Correction) error {
	if id == "" {
		return errors.New("the id is empty")
	}
	if c.Window < 0 {
		return errors.New(`"window" is negative`)
	}
	changes := slices.SortedStableFunc(slices.Values(c.Prices), func(a, b PriceChange) int { return cmp.Compare(a.From, b.From) })
	m, known := t.models[id]
	if !known {
		if len(changes) == 0 || !changes[0].complete() {
			return fmt.Errorf("this model is new, so in its first price %w", errIncomplete)
		}
		m = &Model{ID: id, Name: t.Name(id), Prices: []Price{price(0, 0, 0)}}
		// The first price also covers earlier calls, which would otherwise be free.
		first := changes[0]
		first.From = ""
		changes = slices.Insert(changes, 0, first)
		t.models[id] = m
	}
	// Another maker's model is served by many, and a whole price of the user's has none of the maker's tiers or hours.
	if _, isClaude := ParseID(id); !isClaude && len(changes) > 0 && changes[0].From == "" && changes[0].complete() {
		m.Prices = []Price{price(0, 0, 0)}
	}
	m.Name, m.Window = cmp.Or(c.Name, m.Name), cmp.Or(c.Window, m.Window)
	for _, spelling := range c.Spellings {
		plain, _ := CutLongContext(strings.ToLower(spelling))
		if other, taken := t.spellings[plain]; taken && other != m {
			return fmt.Errorf("%q is also a spelling of %s: keep one", spelling, other.ID)
		}
		t.spellings[plain] = m
		m.Spellings = append(m.Spellings, spelling)
	}
	for _, change := range changes {
		if err := m.changePrice(change); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) changePrice(c PriceChange) error {
	var from time.Time
	if c.From != "" {
		var err error
		if from, err = time.Parse(time.DateOnly, c.From); err != nil {
			return fmt.Errorf(`"from" is %q: write the day as YYYY-MM-DD`, c.From)
		}
	}
	i, found := slices.BinarySearchFunc(m.Prices, from, func(p Price, t time.Time) int { return p.From.Compare(t) })
	if !found {
		split := *m.PriceAt(from)
		split.From = from
		m.Prices = slices.Insert(m.Prices, i, split)
	}
	for ; i < len(m.Prices); i++ {
		if err := c.applyTo(&m.Prices[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c PriceChange) applyTo(p *Price) error {
	if c.LongPrompt != nil {
		p.LongerPrompts = nil
	}
	return cmp.Or(c.RatesChange.applyTo(&p.Rates), c.LongPrompt.applyTo(&p.LongPrompt),
		set(&p.Fast, c.Fast, "fast"), set(&p.USOnly, c.USOnly, "usOnly"), set(&p.WebSearch, c.WebSearch, "webSearch"))
}

func (c *TierChange) applyTo(t *Tier) error {
	switch {
	case c == nil:
		return nil
	case c.Above != nil && *c.Above == 0:
		*t = Tier{}
		return nil
	case t.Above == 0 && (c.Above == nil || !c.complete()):
		return fmt.Errorf(`"longPrompt" is new, so with its "above" %w`, errIncomplete)
	}
	return cmp.Or(set(&t.Above, c.Above, "above"), c.RatesChange.applyTo(&t.Rates))
}

func (c RatesChange) complete() bool { return c.Input != nil && c.Output != nil && c.CacheRead != nil }

func (c RatesChange) applyTo(r *Rates) error {
	if c.Input != nil {
		*r = rates(*c.Input, r.Output, r.CacheRead)
	}
	return cmp.Or(set(&r.Input, c.Input, "input"), set(&r.Output, c.Output, "output"), set(&r.CacheRead, c.CacheRead, "cacheRead"),
		set(&r.CacheWrite5m, c.CacheWrite5m, "cacheWrite5m"), set(&r.CacheWrite1h, c.CacheWrite1h, "cacheWrite1h"))
}

func set[T int64 | float64](field, value *T, name string) error {
	if value == nil {
		return nil
	}
	if *value < 0 {
		return fmt.Errorf("%q is negative", name)
	}
	*field = *value
	return nil
}
