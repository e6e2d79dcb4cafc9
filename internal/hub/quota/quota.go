// Package quota reports how much of each agent's subscription is used. It asks the
// CLIs themselves, so it never opens a credentials file, and it asks only when
// its cards are read.
package quota

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

const (
	freshFor     = 5 * time.Minute // Claude's endpoint is rate limited, and kimi takes seconds to start
	fetchTimeout = time.Minute
)

// A Reading is what a provider knows: limits, or else plain counts.
type Reading struct {
	Limits []limits.Limit
	Counts []Count
	Note   string
}

// A window is the key under which a provider's reply has one kind of limit.
type window struct{ key, kind string }

// A Count is a figure that has no limit to be set against.
type Count struct {
	Label  string `json:"label"`
	Tokens int64  `json:"tokens"`
}

// A Source reads one agent's quota. Its errors are shown, so they hold no secret.
type Source func(context.Context) (Reading, error)

// A Provider is an agent whose quota is shown.
type Provider struct {
	Name string
	Read Source
}

// FromLimits is the Source for a driver that can read its own limits.
func FromLimits(read func(context.Context) ([]limits.Limit, error)) Source {
	return func(ctx context.Context) (Reading, error) {
		found, err := read(ctx)
		return Reading{Limits: found}, err
	}
}

// A Card is one provider's part of the strip.
type Card struct {
	Name    string    `json:"name"`
	Bars    []Bar     `json:"bars"`
	Counts  []Count   `json:"counts,omitempty"`
	Note    string    `json:"note,omitempty"` // why something is missing or old
	AsOf    time.Time `json:"asOf,omitzero"`
	Loading bool      `json:"loading,omitempty"`
}

// A Board keeps each provider's last reading.
type Board struct {
	ctx   context.Context
	mu    sync.Mutex
	slots []*slot
}

type slot struct {
	Provider
	reading     Reading
	asOf, tried time.Time
	loading     bool
}

// NewBoard reads nothing yet. Its reads end with ctx.
func NewBoard(ctx context.Context, providers []Provider) *Board {
	b := &Board{ctx: ctx}
	for _, provider := range providers {
		b.slots = append(b.slots, &slot{Provider: provider})
	}
	return b
}

// Cards returns at once with what is known, and refreshes what is stale.
func (b *Board) Cards(now time.Time) []Card {
	b.mu.Lock()
	defer b.mu.Unlock()
	cards := []Card{}
	for _, s := range b.slots {
		if !s.loading && now.Sub(s.tried) > freshFor {
			s.loading, s.tried = true, now
			go b.refresh(s)
		}
		card := Card{Name: s.Name, Bars: []Bar{}, Counts: s.reading.Counts, Note: s.reading.Note, AsOf: s.asOf, Loading: s.loading}
		for _, limit := range s.reading.Limits {
			card.Bars = append(card.Bars, barOf(limit, now))
		}
		cards = append(cards, card)
	}
	return cards
}

func (b *Board) refresh(s *slot) {
	ctx, cancel := context.WithTimeout(b.ctx, fetchTimeout)
	defer cancel()
	reading, err := s.Read(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.loading = false; err != nil {
		s.reading.Note = agent.Clip(err.Error()) // older figures stay, with their age
		return
	}
	s.reading, s.asOf = reading, time.Now()
}

// Observe takes the limits that a turn brought. Others, such as one model's week, stay.
func (b *Board) Observe(name string, latest []limits.Limit) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.slots {
		if s.Name != name {
			continue
		}
		others := slices.DeleteFunc(s.reading.Limits, func(old limits.Limit) bool {
			_, isReplaced := limits.Find(latest, old.Kind)
			return isReplaced
		})
		s.reading, s.asOf = Reading{Limits: slices.Concat(latest, others)}, time.Now()
		if len(others) == 0 {
			s.tried = s.asOf
		}
	}
}
