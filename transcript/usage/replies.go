package usage

import (
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A Turn is one reply in a session's main conversation.
type Turn struct {
	Number int // from 1
	// Call is the reply. Its USD includes any advisor or other step within it,
	// and its CacheMinutes is carried over from the reply before if its row does not tell.
	Call
	// Growth is Context less that of the reply before; for the first reply, Context.
	Growth int64
	// Pause is the time since the reply before.
	Pause time.Duration
	// Compacted is set if the conversation was compacted since the reply before.
	Compacted bool
	// Reason is what made the reply cost what it did, or empty if nothing stands out.
	Reason Reason
}

// A Reason is why a reply was expensive, in words fit to show.
type Reason string

const (
	FirstWrite      Reason = "first write to the cache"
	AfterCompaction Reason = "cache rewritten after a compaction"
	AfterPause      Reason = "cache expired during a pause"
	ModelChanged    Reason = "cache rewritten for another model"
	CacheMiss       Reason = "cache miss"
	Consulted       Reason = "advisor or other extra inference"
	LongReply       Reason = "long reply"
	AddedContext    Reason = "added context"
)

// CacheHit is the share of the prompt that was read from the cache, from 0 to 1.
func (c Call) CacheHit() float64 { return float64(c.CacheRead) / float64(max(c.Prompt(), 1)) }

// CacheLifetime is how long the cache stays warm after the call: five minutes unless known to be an hour.
func (c Call) CacheLifetime() time.Duration {
	return time.Duration(max(c.CacheMinutes, 5)) * time.Minute
}

// Rewritten is the tokens written to the cache that the conversation already had.
func (t Turn) Rewritten() int64 { return max(t.CacheWrite()-max(t.Growth, 0), 0) }

// Turns lists the session's replies, oldest first. Subagents' calls are not among them.
func (s Session) Turns() []Turn {
	replies := make([]Turn, 0, len(s.Calls))
	var before Turn
	compactions := s.Compactions
	for i, call := range s.Calls {
		if call.Source != transcript.Reply {
			continue
		}
		reply := Turn{Number: len(replies) + 1, Call: call, Growth: call.Context - before.Context}
		for _, step := range s.Calls[i+1:] {
			if !step.step {
				break
			}
			reply.USD += step.USD
			reply.Unpriced, reply.Partial = reply.Unpriced || step.Unpriced, reply.Partial || step.Partial
		}
		if reply.CacheMinutes == 0 {
			reply.CacheMinutes = before.CacheMinutes
		}
		for ; len(compactions) > 0 && compactions[0].Time.Before(call.Time); compactions = compactions[1:] {
			reply.Compacted = true
		}
		if reply.Number > 1 {
			reply.Pause = call.Time.Sub(before.Time)
			// A compaction by the server or a proxy leaves no row, only a smaller context.
			reply.Compacted = reply.Compacted || call.Context*10 < before.Context*6
		}
		reply.Reason = reply.reason(before, call.USD)
		replies, before = append(replies, reply), reply
	}
	return replies
}

// LastReply is the latest reply's call, or the zero Call. If the session has
// been compacted since, which makes that call's Context out of date, it also returns the compaction.
func (s Session) LastReply() (Call, *transcript.Compaction) {
	for _, call := range slices.Backward(s.Calls) {
		if call.Source != transcript.Reply {
			continue
		}
		if n := len(s.Compactions); n > 0 && s.Compactions[n-1].Time.After(call.Time) {
			return call, &s.Compactions[n-1]
		}
		return call, nil
	}
	return Call{}, nil
}

// reason is the first explanation that fits.
func (t Turn) reason(before Turn, ownUSD float64) Reason {
	large := func(tokens int64) bool { return tokens >= 5_000 && tokens*10 >= t.Context*3 }
	rewritten := large(t.Rewritten())
	switch {
	case t.USD > 2*ownUSD:
		return Consulted
	case t.Number == 1 && large(t.CacheWrite()):
		return FirstWrite
	case rewritten && t.Compacted:
		return AfterCompaction
	case rewritten && t.Pause > before.CacheLifetime():
		return AfterPause
	case rewritten && t.Model != before.Model:
		return ModelChanged
	case rewritten:
		return CacheMiss
	case t.Output >= 2_000 && t.Output*4 >= t.CacheWrite():
		return LongReply
	case t.CacheWrite() >= 10_000:
		return AddedContext
	}
	return ""
}

// MedianUSD is the cost of the middle reply among those that are priced, or 0 if none is.
func MedianUSD(replies []Turn) float64 {
	var costs []float64
	for _, reply := range replies {
		if !reply.Unpriced {
			costs = append(costs, reply.USD)
		}
	}
	if len(costs) == 0 {
		return 0
	}
	slices.Sort(costs)
	return (costs[(len(costs)-1)/2] + costs[len(costs)/2]) / 2
}
