package models

import (
	"slices"
	"time"
)

const million = 1_000_000

// Usage is what one call was billed for. The five counts of tokens do not overlap.
type Usage struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h int64

	WebSearches int64
	Fast        bool // speed was "fast"
	USOnly      bool // inference_geo was "us"
}

// Prompt is all the tokens that the model read.
func (u Usage) Prompt() int64 { return u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h }

// Rates are US dollars per million tokens.
type Rates struct {
	Input        float64 `json:"input"`
	Output       float64 `json:"output"`
	CacheRead    float64 `json:"cacheRead"`
	CacheWrite5m float64 `json:"cacheWrite5m"`
	CacheWrite1h float64 `json:"cacheWrite1h"`
}

// A Tier prices the whole of a call whose prompt is above a number of tokens.
type Tier struct {
	Above int64 `json:"above"` // 0 when there is no such tier
	Rates
}

// A Peak multiplies every rate in some hours of the UTC day.
type Peak struct {
	Times        float64 `json:"times"`
	Hours        []int   `json:"hours"` // 1 is from 01:00 to 02:00
	WeekdaysOnly bool    `json:"weekdaysOnly"`
}

func (p *Peak) factor(at time.Time) float64 {
	if p == nil {
		return 1
	}
	at = at.UTC()
	if weekend := at.Weekday() == time.Saturday || at.Weekday() == time.Sunday; weekend && p.WeekdaysOnly || !slices.Contains(p.Hours, at.Hour()) {
		return 1
	}
	return p.Times
}

// A Price holds from one moment until the model's next Price.
type Price struct {
	From time.Time `json:"from,omitzero"`
	Rates
	LongPrompt Tier `json:"longPrompt,omitzero"`
	// LongerPrompts are further tiers after LongPrompt, shortest first.
	LongerPrompts []Tier `json:"longerPrompts,omitempty"`
	Peak          *Peak  `json:"peak,omitempty"`
	// Fast and USOnly multiply every rate, and stack. Fast is 1 on a model without a fast mode.
	Fast   float64 `json:"fast"`
	USOnly float64 `json:"usOnly"`
	// WebSearch is dollars per search, which nothing multiplies.
	WebSearch float64 `json:"webSearch"`
}

// PriceAt is the price in force at a time.
func (m *Model) PriceAt(at time.Time) *Price {
	i := len(m.Prices) - 1
	for i > 0 && at.Before(m.Prices[i].From) {
		i--
	}
	return &m.Prices[i]
}

// ratesFor is the tier for a prompt of some size.
func (p *Price) ratesFor(prompt int64) *Rates {
	if p.LongPrompt.Above == 0 || prompt <= p.LongPrompt.Above {
		return &p.Rates
	}
	r := &p.LongPrompt.Rates
	for i := range p.LongerPrompts {
		if prompt > p.LongerPrompts[i].Above {
			r = &p.LongerPrompts[i].Rates
		}
	}
	return r
}

// times is the price of another tier of service, which has no fast mode of its own.
func (p Price) times(factor float64) Price {
	p.Rates, p.LongPrompt.Rates, p.Fast = p.Rates.Times(factor), p.LongPrompt.Rates.Times(factor), 1
	return p
}

// Times is every rate multiplied by a factor.
func (r Rates) Times(factor float64) Rates {
	return Rates{r.Input * factor, r.Output * factor, r.CacheRead * factor, r.CacheWrite5m * factor, r.CacheWrite1h * factor}
}

// Cost is what one call made at a time cost, in US dollars. Never pass the sum
// of several calls: the tier depends on the size of each.
func (m *Model) Cost(u Usage, at time.Time) float64 {
	p := m.PriceAt(at)
	r, factor := p.ratesFor(u.Prompt()), p.Peak.factor(at)
	if u.Fast {
		factor *= p.Fast
	}
	if u.USOnly {
		factor *= p.USOnly
	}
	tokens := float64(u.Input)*r.Input + float64(u.Output)*r.Output + float64(u.CacheRead)*r.CacheRead +
		float64(u.CacheWrite5m)*r.CacheWrite5m + float64(u.CacheWrite1h)*r.CacheWrite1h
	return tokens*factor/million + float64(u.WebSearches)*p.WebSearch
}

// rates fills in the cache writes, which are a fixed share of input. Reads are not.
func rates(input, output, cacheRead float64) Rates {
	return Rates{Input: input, Output: output, CacheRead: cacheRead, CacheWrite5m: input * 1.25, CacheWrite1h: input * 2}
}

// price is a price with the multipliers and fees that all Claude models share.
func price(input, output, cacheRead float64) Price {
	return Price{Rates: rates(input, output, cacheRead), Fast: 1, USOnly: 1.1, WebSearch: 0.01}
}
