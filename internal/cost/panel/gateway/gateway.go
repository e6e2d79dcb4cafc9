// Package gateway is what the panel knows of a local gateway: a program between Claude Code
// and the API, which can compact the context itself and send calls to a secondary provider.
package gateway

import (
	"context"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
)

// A Gateway is read through its log, which is quick, and by asking it, which is not.
// One Status, and any Open, may run beside the other methods.
type Gateway interface {
	// Follow chooses the session whose compactions are kept, from the next Refresh.
	Follow(session string)
	// Refresh reads what the log has gained, and reports whether that concerns the followed session.
	Refresh() (hasNews bool)
	// Secondary reports whether the secondary provider served a call, and with which model.
	Secondary(session string, at time.Time, outputTokens int64) (model string, ok bool)
	// Markers are the steps of the compactions of the followed session, whose transcript is at path.
	Markers(path string) []Marker

	// Status asks about one session. It can take seconds.
	Status(ctx context.Context, session string, now time.Time) Status
	// Open shows the gateway's dashboard in a browser.
	Open(ctx context.Context) error
}

// A Step is one stage of a compaction.
type Step int

const (
	Started Step = iota
	Pending      // the summary waits for the next message
	Failed       // paid for, and wrote no summary
	Finished
	Full // Claude Code's own history was replaced with the gateway's summary
)

// A Marker is a Step of one session's compaction.
type Marker struct {
	Step Step
	Time time.Time
	USD  float64 // what the summary cost, from Pending on
}

// Status is what a gateway says now, in its own words.
type Status struct {
	Name     string    // short enough for a label
	State    []ui.Line // a few words each
	Summary  string    // its version and address, for doctor
	Trouble  string    // why it does not answer, or is not in use
	Problems []Problem
	Context  *Context // nil unless it compacts the session
	Savings  []Table
}

// A Problem is a warning or an error that still stands.
type Problem struct {
	Tone ui.Tone
	Text string
}

// Context is what a gateway sends for a session, which after its compaction is less than Claude Code holds.
type Context struct {
	Tokens, CompactAt int64
	WarnAtPercent     float64 // of CompactAt
	Parts             []Part
	Facts             []ui.Line
}

// A Part is one kind of content in the context.
type Part struct {
	Name   string
	Tokens int64
}

// A Table is one kind of saving, with a column of labels and one for each period.
type Table struct {
	Rows  [][]ui.Line
	Net   []Saving // by period, for the panel to set against what was spent
	Facts []ui.Line
	Note  string
}

// A Saving covers the last Days days. The zero value is unknown.
type Saving struct {
	Days int
	USD  float64
}
