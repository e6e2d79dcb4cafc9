package transcript

import (
	"cmp"
	"slices"
	"time"
)

// A Session is what transcripts tell about one conversation and its subagents.
type Session struct {
	Agent string `json:"agent,omitempty"` // an [Agent]'s Name
	ID    string `json:"id"`              // unique among that agent's
	Place Place  `json:"place"`
	// Forked is set if CostState may include calls that another session holds, as after --fork-session.
	Forked      bool         `json:"forked,omitempty"`
	CostState   *CostState   `json:"costState,omitempty"`   // nil until the session has closed once
	Compactions []Compaction `json:"compactions,omitempty"` // oldest first
	Refusals    []Refusal    `json:"refusals,omitempty"`    // oldest first
	// Calls are those that the session made. History copied into a fork stays its parent's.
	Calls []Call `json:"calls,omitempty"`
}

// A Place is the project that a session belongs to.
type Place struct {
	Folder    string `json:"folder"`    // under projects/; for another agent than Claude Code, what [FolderName] gives
	Directory string `json:"directory"` // see [Directory]; empty if no row names one
	// Evidence decides between files that disagree: the greater wins.
	Evidence uint8 `json:"evidence"`
}

// What speaks for a Place, weakest first.
const (
	hasDirectory = 1 << iota
	fromMainFile
	matchesFolder
	fromOwnFile
)

// A CostState is Claude Code's own running total for a session.
type CostState struct {
	Time   time.Time    `json:"time"`
	Models []ModelState `json:"models"` // sorted by Model
}

// A ModelState is one model's share of a [CostState].
type ModelState struct {
	Model string `json:"model"` // as asked for; empty for dollars that the total gives to no model
	Tokens
	USD float64 `json:"usd"`
}

// A Compaction is a moment at which a conversation was replaced by its summary.
type Compaction struct {
	Time   time.Time `json:"time"`
	Auto   bool      `json:"auto,omitempty"`
	Before int64     `json:"before,omitempty"` // tokens; 0 if not recorded
	After  int64     `json:"after,omitempty"`
}

// MergeFacts joins into s all but the calls of other, which is the same session
// seen elsewhere. As with [Call.Merge], order and repeats make no difference.
// It reports whether s changed.
func (s *Session) MergeFacts(other *Session) bool {
	changed := false
	if other.Place.compare(s.Place) > 0 {
		s.Place, changed = other.Place, true
	}
	if other.Forked && !s.Forked {
		s.Forked, changed = true, true
	}
	if other.CostState != nil && (s.CostState == nil || other.CostState.compare(s.CostState) > 0) {
		s.CostState, changed = other.CostState, true
	}
	for _, c := range other.Compactions {
		if i, found := slices.BinarySearchFunc(s.Compactions, c, Compaction.compare); !found {
			s.Compactions, changed = slices.Insert(s.Compactions, i, c), true
		}
	}
	for _, r := range other.Refusals {
		if i, found := slices.BinarySearchFunc(s.Refusals, r, Refusal.compare); !found {
			s.Refusals, changed = slices.Insert(s.Refusals, i, r), true
		}
	}
	return changed
}

func (p Place) compare(other Place) int {
	return cmp.Or(cmp.Compare(p.Evidence, other.Evidence), cmp.Compare(p.Folder, other.Folder), cmp.Compare(p.Directory, other.Directory))
}

func (c Compaction) compare(other Compaction) int {
	return cmp.Or(c.Time.Compare(other.Time), cmp.Compare(c.Before, other.Before),
		cmp.Compare(c.After, other.After), compareBool(c.Auto, other.Auto))
}

// compare relies on the total being cumulative: the last one written is the largest.
func (c *CostState) compare(other *CostState) int {
	return cmp.Or(c.tokens().compare(other.tokens()), cmp.Compare(c.USD(), other.USD()), c.Time.Compare(other.Time),
		slices.CompareFunc(c.Models, other.Models, func(a, b ModelState) int {
			return cmp.Or(cmp.Compare(a.Model, b.Model), a.Tokens.compare(b.Tokens), cmp.Compare(a.USD, b.USD))
		}))
}

// USD is the total, at Claude Code's prices.
func (c *CostState) USD() (sum float64) {
	for _, m := range c.Models {
		sum += m.USD
	}
	return sum
}

func (c *CostState) tokens() (sum Tokens) {
	for _, m := range c.Models {
		sum.Add(m.Tokens)
	}
	return sum
}
