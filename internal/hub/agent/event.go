package agent

import (
	"fmt"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
)

// A Kind says what an Event is, and so which of its fields are set.
type Kind string

// These kinds make up a transcript.
const (
	User     Kind = "user"     // ID, Text, Files
	Taken    Kind = "taken"    // ID: the agent has that message
	Returned Kind = "returned" // ID: it has not after all; of these two, the later holds
	Text     Kind = "text"     // Text: a piece of markdown; First
	Thinking Kind = "thinking" // Text: a piece; First
	ToolCall Kind = "tool"     // ID, Tool; a repeated ID replaces the call
	Result   Kind = "result"   // ID, Text, Failed
	Asked    Kind = "ask"      // ID, Ask
	Answered Kind = "answered" // ID, Text
	Notice   Kind = "notice"   // Text, Failed
	Output   Kind = "output"   // Text, Failed: what a command printed in a terminal
	Forked   Kind = "forked"   // Text: what the agent has forgotten by going on from an earlier point; Failed if that is any work
	Unsaved  Kind = "unsaved"  // ID: the offset of a block or a tool call that the agent's own transcript lacks
	Replaced Kind = "replaced" // ID: the offset of a block that was cut short, and follows whole
	Unknown  Kind = "unknown"  // Text: a frame that the driver does not understand
	End      Kind = "end"      // Outcome, Text
)

// These kinds report on the session, and are not kept in its log.
const (
	SessionIs  Kind = "session"    // ID: the CLI's own, or "" if the next turn starts a new one
	ModelIs    Kind = "model"      // Text, set by a command; "" leaves the choice to the CLI
	EffortIs   Kind = "effort"     // Text, likewise
	TitleIs    Kind = "title"      // Text, set by a command, or the name in a transcript; Typed
	ModeIs     Kind = "mode"       // Mode, changed by the agent
	ContextIs  Kind = "context"    // Context
	CatalogIs  Kind = "catalog"    // Catalog
	LimitsAre  Kind = "limits"     // Limits
	Revised    Kind = "revised"    // ID, Ask: more is known of an ask, which is logged again if it still waits
	Working    Kind = "working"    // the agent has begun, perhaps unprompted
	Background Kind = "background" // tasks run on after the End that follows, and their asks stay open
)

// An Outcome is how a turn ended.
type Outcome string

const (
	Done    Outcome = "done"
	Failed  Outcome = "failed"
	Stopped Outcome = "stopped"
	Cut     Outcome = "cut" // by a crash or a full disk
)

// An Event is anything that happens in a session.
type Event struct {
	Kind    Kind      `json:"kind"`
	ID      string    `json:"id,omitempty"`
	Text    string    `json:"text,omitempty"`
	First   bool      `json:"-"`              // this piece begins a new block
	From    int64     `json:"from,omitempty"` // set by the log: where this piece's block begins
	Failed  bool      `json:"failed,omitempty"`
	Files   []string  `json:"files,omitempty"`
	Tool    *Tool     `json:"tool,omitempty"`
	Ask     *Ask      `json:"ask,omitempty"`
	Outcome Outcome   `json:"outcome,omitempty"`
	Time    time.Time `json:"time,omitzero"`

	Typed   bool           `json:"-"` // the user typed this title, and no model made it
	Mode    Mode           `json:"-"`
	Context Context        `json:"-"`
	Catalog Catalog        `json:"-"`
	Limits  []limits.Limit `json:"-"`
}

// IsPiece reports whether the event is part of a streamed block.
func (e Event) IsPiece() bool { return e.Kind == Text || e.Kind == Thinking }

// Context is how full the model's window is, in tokens.
type Context struct {
	Used int64 `json:"used"`
	Size int64 `json:"size"`
}

// MaxOutput is the most of one tool's input, diff or output that a transcript keeps. An Ask is kept whole.
const MaxOutput = 64 << 10

// Clip keeps both ends of an over-long text, and says what it left out.
func Clip(text string) string {
	if len(text) <= MaxOutput {
		return text
	}
	head, tail := text[:MaxOutput/2], text[len(text)-MaxOutput/2:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n… %d bytes left out …\n%s", head, len(text)-MaxOutput, tail), "")
}

// Headline is the start of a text, on one line.
func Headline(text string) string {
	const most = 80
	return humanize.Cut(strings.Join(strings.Fields(text[:min(len(text), 16*most)]), " "), most)
}

// Forgotten is shown when a CLI has cleaned a session away.
var Forgotten = Event{Kind: Notice, Failed: true, Text: "The agent has no record of this conversation, so it starts a new one."}

// SignInHint follows a CLI's own advice, which is for its terminal.
const SignInHint = "To sign in, run the agent in a terminal on the hub's machine."

// NotUnderstood shows a frame as it came.
func NotUnderstood(frame string) Event { return Event{Kind: Unknown, Text: Clip(frame)} }
