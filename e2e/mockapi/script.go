package mockapi

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"
)

// A Reply is one answer of the model, in no particular dialect.
type Reply struct {
	Parts  []Part
	Usage  *Usage      // nil reports DefaultUsage
	Model  string      // "" repeats the request's model
	Header http.Header // added to the response
	Error  *Error      // sent instead of Parts, after any leading gate

	// Refusal is the category for which the model stops after Parts, in Anthropic's dialect.
	Refusal string
	// Declined is an attempt that the server made before it fell back to this reply: its Model, Usage and Refusal.
	Declined *Reply
}

// A Part is a piece of a reply. Exactly one of Text, Thinking, Tool and Gate is set.
// Neighbouring parts of text, or of thinking, are the deltas of one block, even
// with a gate between them.
type Part struct {
	Text     string
	Thinking string
	Tool     *ToolCall
	Gate     *Gate
}

// A ToolCall asks the client to run one of its tools.
type ToolCall struct {
	Name  string
	Input map[string]any
}

// Usage is what a reply is billed for.
type Usage struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h int

	// Reasoning is the part of Output that was thought. Anthropic's dialect does not tell it.
	Reasoning int

	// Late reports the cache figures only at the end of the stream, as some gateways do.
	Late bool
}

// DefaultUsage is reported by a reply that states none.
var DefaultUsage = Usage{Input: 10, Output: 20, CacheRead: 3000, CacheWrite5m: 400}

// An Error is an API error, such as {403, "permission_error", "no access"}.
type Error struct {
	Status        int
	Type, Message string
}

// Say is a reply of plain text.
func Say(text string) Reply { return Answer(Text(text)) }

// Answer is a reply made of parts.
func Answer(parts ...Part) Reply { return Reply{Parts: parts} }

// Fail is an API error.
func Fail(status int, errorType, message string) Reply {
	return Reply{Error: &Error{status, errorType, message}}
}

// Text is one delta of text.
func Text(text string) Part { return Part{Text: text} }

// Thinking is one delta of thinking.
func Thinking(text string) Part { return Part{Thinking: text} }

// Tool calls one of the client's tools.
func Tool(name string, input map[string]any) Part { return Part{Tool: &ToolCall{name, input}} }

// Bash calls the shell tool of claude and kimi.
func Bash(command string) Part { return Tool("Bash", map[string]any{"command": command}) }

// Hold pauses the reply until gate is released. As the first part, it holds back the headers too.
func Hold(gate *Gate) Part { return Part{Gate: gate} }

// WithUsage is r billed as usage.
func (r Reply) WithUsage(usage Usage) Reply {
	r.Usage = &usage
	return r
}

// A Limit is one window of a subscription plan.
type Limit struct {
	Used   float64 // from 0 to 1
	Resets time.Time
}

// WithLimits is r with the headers that report a plan's limits.
func (r Reply) WithLimits(fiveHours, sevenDays Limit) Reply {
	const prefix = "anthropic-ratelimit-unified-"
	header := http.Header{}
	for key, values := range r.Header {
		header[key] = values
	}
	header.Set(prefix+"status", "allowed")
	header.Set(prefix+"representative-claim", "five_hour")
	header.Set(prefix+"reset", strconv.FormatInt(fiveHours.Resets.Unix(), 10))
	for window, limit := range map[string]Limit{"5h": fiveHours, "7d": sevenDays} {
		header.Set(prefix+window+"-status", "allowed")
		header.Set(prefix+window+"-utilization", strconv.FormatFloat(limit.Used, 'f', -1, 64))
		header.Set(prefix+window+"-reset", strconv.FormatInt(limit.Resets.Unix(), 10))
	}
	r.Header = header
	return r
}

// A Gate holds replies until the test releases it. It then stays open.
type Gate struct {
	reached, released chan struct{}
	reach, release    func()
}

// NewGate is a closed gate.
func NewGate() *Gate {
	g := &Gate{reached: make(chan struct{}), released: make(chan struct{})}
	g.reach = sync.OnceFunc(func() { close(g.reached) })
	g.release = sync.OnceFunc(func() { close(g.released) })
	return g
}

// Release lets every held reply go on.
func (g *Gate) Release() { g.release() }

// Wait returns once a reply has reached the gate.
func (g *Gate) Wait(t testing.TB) {
	t.Helper()
	select {
	case <-g.reached:
	case <-time.After(patience):
		t.Fatalf("no reply reached the gate in %v", patience)
	}
}

// pass blocks until the gate is released, and reports false if the client left first.
func (g *Gate) pass(ctx context.Context) bool {
	g.reach()
	select {
	case <-g.released:
		return true
	case <-ctx.Done():
		return false
	}
}
