// Package usage prices coding agents' calls and sums them: by day, week, month,
// 5-hour block, session, project and reply.
//
// Start with [Price], which turns the sessions from package ledger into a
// [History]; its methods are the reports. Everything here is a pure function of
// the calls and of the time that the caller passes in. Dollars are the value at
// API list rates, even where a subscription paid for them.
package usage

import (
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A Call is one priced inference. A reply that consulted an advisor gives two.
type Call struct {
	Time  time.Time
	Model string // the id that it was priced by, as the transcript spells it
	transcript.Tokens
	USD float64 // 0 if Unpriced
	// Context is the size of the conversation that the call last sent.
	Context int64
	Source  transcript.Source // Reply is the main conversation
	// Unpriced is set when the model has no known price. The tokens still count.
	Unpriced bool
	// Partial is set when more was billed than is recorded, so that the tokens and USD are lower bounds.
	Partial      bool
	Fast, USOnly bool
	CacheMinutes uint8 // the cache's lifetime: 5, 60, or 0 if unknown

	step bool  // billed on top of the call before it
	more int32 // later calls whose tokens and cost it holds too; see [DayPricer]
}

// A Session is a conversation with its subagents.
type Session struct {
	Agent       string // "claude", "codex" and so on
	ID          string
	Folder      string // the project, as Claude Code names its folder
	Directory   string // empty if unknown
	Calls       []Call // oldest first; never empty
	Compactions []transcript.Compaction
}

// A History is sessions, in no particular order.
type History []Session

// Between is the part of h from one time up to, but not including, another.
// A zero time sets no bound. The result shares its calls with h.
func (h History) Between(from, to time.Time) History {
	if from.IsZero() && to.IsZero() {
		return slices.Clone(h)
	}
	var part History
	for _, s := range h {
		if !to.IsZero() {
			s.Calls = s.Calls[:firstAt(s.Calls, to)]
		}
		if s.Calls = s.Calls[firstAt(s.Calls, from):]; len(s.Calls) > 0 {
			part = append(part, s)
		}
	}
	return part
}

// firstAt is the index of the first call at or after a time.
func firstAt(calls []Call, at time.Time) int {
	return sort.Search(len(calls), func(i int) bool { return !calls[i].Time.Before(at) })
}

// Session finds a session by its id.
func (h History) Session(id string) (Session, bool) {
	for _, s := range h {
		if s.ID == id {
			return s, true
		}
	}
	return Session{}, false
}

// Calls yields every call, one session after the other.
func (h History) Calls() iter.Seq2[*Session, *Call] {
	return func(yield func(*Session, *Call) bool) {
		for i := range h {
			for j := range h[i].Calls {
				if !yield(&h[i], &h[i].Calls[j]) {
					return
				}
			}
		}
	}
}
