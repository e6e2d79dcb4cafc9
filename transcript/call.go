package transcript

import (
	"cmp"
	"slices"
	"time"
)

// MaxCount is the largest counter that a row may have, far above any real one. A row with more counts as damaged.
const MaxCount = 1 << 36

// Tokens are the counters that a call is billed by.
type Tokens struct {
	Input        int64 `json:"input,omitempty"` // not cached
	Output       int64 `json:"output,omitempty"`
	CacheRead    int64 `json:"cacheRead,omitempty"`
	CacheWrite5m int64 `json:"cacheWrite5m,omitempty"`
	CacheWrite1h int64 `json:"cacheWrite1h,omitempty"`
	WebSearches  int64 `json:"webSearches,omitempty"` // requests, not tokens
}

// CacheWrite is the tokens written to the cache, for either lifetime.
func (t Tokens) CacheWrite() int64 { return t.CacheWrite5m + t.CacheWrite1h }

// Prompt is all that was sent to the model, cached or not.
func (t Tokens) Prompt() int64 { return t.Input + t.CacheRead + t.CacheWrite() }

// Total is the prompt and the output.
func (t Tokens) Total() int64 { return t.Prompt() + t.Output }

// Add adds other to t.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheRead += other.CacheRead
	t.CacheWrite5m += other.CacheWrite5m
	t.CacheWrite1h += other.CacheWrite1h
	t.WebSearches += other.WebSearches
}

// compare orders by size, and then by anything that tells two apart.
func (t Tokens) compare(other Tokens) int {
	return cmp.Or(cmp.Compare(t.Total(), other.Total()), cmp.Compare(t.WebSearches, other.WebSearches),
		cmp.Compare(t.CacheWrite1h, other.CacheWrite1h), cmp.Compare(t.Output, other.Output),
		cmp.Compare(t.CacheRead, other.CacheRead), cmp.Compare(t.Input, other.Input))
}

// A Source is what a call was made for.
type Source string

const (
	Reply      Source = "reply"      // the main conversation
	Subagent   Source = "subagent"   // any side conversation
	Compacting Source = "compaction" // writing a summary of the conversation
	Advisor    Source = "advisor"    // a second model, consulted within a reply
	Attempt    Source = "attempt"    // a model that refused, so that another answered
	Hidden     Source = "hidden"     // known only from a [CostState]
)

// A Step is one of several inferences within a call. Those whose Source is
// [Reply] add up to the call's own tokens; the others are billed on top.
type Step struct {
	Source Source `json:"source"`
	Model  string `json:"model,omitempty"` // empty for the call's own
	Tokens
	// Category is why an Attempt was refused, if its row tells. See [Step.Billed].
	Category string `json:"category,omitempty"`
}

// A Call is one billed request to a model.
type Call struct {
	// ID is the same in every copy of the call, and differs between agents. See [CallID].
	ID uint64 `json:"id,string"`
	// Message, if set, is the ID that a copy has whose row does not name the request. See [Twins].
	Message   uint64    `json:"message,string,omitempty"`
	Time      time.Time `json:"time"`
	Source    Source    `json:"source"`              // Reply, Subagent or Compacting
	Model     string    `json:"model"`               // as the server answered
	Requested string    `json:"requested,omitempty"` // as asked for, if that differs
	Tokens
	Steps []Step `json:"steps,omitempty"` // empty when there was just the one
	// RecordedUSD is the cost that early versions of Claude Code wrote in the row.
	RecordedUSD float64 `json:"recordedUSD,omitempty"`
	Fast        bool    `json:"fast,omitempty"`
	USOnly      bool    `json:"usOnly,omitempty"`
	// CacheMinutes is the lifetime of the call's cache: 5, 60, or 0 if the row does not tell.
	CacheMinutes uint8 `json:"cacheMinutes,omitempty"`
	// Free is set for a refusal that is not billed, though its row has tokens.
	Free bool `json:"free,omitempty"`
	// Partial is set if more was billed than the row tells, as when Output is a placeholder.
	Partial bool `json:"partial,omitempty"`
	// Copied is set if the call was seen only as history that a fork took from a session which it does not name.
	// A session that has the call without this mark is its owner.
	Copied bool `json:"copied,omitempty"`
}

// Context is the size of the conversation as the call last sent it.
func (c *Call) Context() int64 {
	for _, step := range slices.Backward(c.Steps) {
		if step.Source == Reply {
			return step.Prompt()
		}
	}
	return c.Prompt()
}

// Merge joins another row of the same call into c: the fullest usage and the
// earliest time win. Rows give the same result in any order, however often repeated, but
// for the model of a call whose log names none. It reports whether c changed.
func (c *Call) Merge(other *Call) bool {
	at, source, copied := c.Time, c.Source, c.Copied && other.Copied
	changed := copied != c.Copied
	if other.Time.Before(at) {
		at, changed = other.Time, true
	}
	// A side conversation can replay a reply of the main one. Reply sorts before Subagent.
	if other.Source < source {
		source, changed = other.Source, true
	}
	if other.compareUsage(c) > 0 {
		*c, changed = *other, true
	}
	c.Time, c.Source, c.Copied = at, source, copied
	return changed
}

func (c *Call) compareUsage(other *Call) int {
	if c.Tokens != other.Tokens {
		return c.Tokens.compare(other.Tokens)
	}
	return cmp.Or(
		cmp.Compare(len(c.Steps), len(other.Steps)),
		slices.CompareFunc(c.Steps, other.Steps, func(a, b Step) int {
			return cmp.Or(a.Tokens.compare(b.Tokens), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Category, b.Category))
		}),
		compareBool(c.Free, other.Free),
		compareBool(c.Partial, other.Partial),
		compareBool(c.Fast, other.Fast),
		compareBool(c.USOnly, other.USOnly),
		cmp.Compare(c.CacheMinutes, other.CacheMinutes),
		cmp.Compare(c.RecordedUSD, other.RecordedUSD),
		cmp.Compare(c.Model, other.Model),
		c.compareRequested(other),
	)
}

// compareRequested lets a guess stand. Where a log names no model, that comes
// from the agent's settings at the time of reading, and the first reading was nearest to the call.
func (c *Call) compareRequested(other *Call) int {
	if c.Model == "" && c.Requested != "" && other.Requested != "" {
		return 0
	}
	return cmp.Compare(c.Requested, other.Requested)
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
