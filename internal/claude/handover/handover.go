// Package handover keeps a Claude Code in a terminal from forking a session that is running elsewhere.
// [Files] is the plugin that holds its prompts back, and [Terminal] answers that plugin's questions.
package handover

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/lines"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
)

// startMargin allows for the clock of a process's start. Too wide a margin costs one needless load.
const startMargin = 250 * time.Millisecond

// A Terminal is the Claude Code that asks.
type Terminal struct {
	PID        int
	Transcript string // CLAUDE_DIR/projects/FOLDER/SESSION.jsonl
}

// A State is what others are doing to a terminal's session.
type State struct {
	Held    string `json:"held"` // as in "working in the hub", or ""
	Working bool   `json:"working"`
	MovedOn bool   `json:"movedOn"` // the transcript has a message or a reply that the terminal lacks
}

// Look takes the time at which the terminal began to load the session, or ended its last turn.
// An earlier one than the terminal's own start stands for that.
func (t Terminal) Look(since time.Time) (state State) {
	if slices.ContainsFunc(t.holders(), func(h holder.Holder) bool { return t.isSelf(h) && h.IsKits() }) {
		return state // its front end has asked already
	}
	if writers := t.writers(); len(writers) > 0 {
		state.Held, state.Working = writers.Main().String(), writers.Main().Working
	}
	if p, ok := procs.Find(t.PID); ok && since.Before(p.StartedAt().Add(-startMargin)) {
		since = p.StartedAt().Add(-startMargin)
	}
	state.MovedOn = lastSaid(t.Transcript).After(since)
	return state
}

// TakeOver ends those that write to the session. The next Look tells of any that is left.
func (t Terminal) TakeOver() { _ = t.writers().End(true) }

func (t Terminal) holders() holder.Holders {
	return holder.All(filepath.Join(t.Transcript, "../../.."))[t.session()]
}

func (t Terminal) session() string { return strings.TrimSuffix(filepath.Base(t.Transcript), ".jsonl") }

func (t Terminal) isSelf(h holder.Holder) bool { return h.Process.PID == t.PID }

// writers leaves out another terminal that is idle. That one catches up in its turn.
func (t Terminal) writers() holder.Holders {
	return holder.Await(t.Transcript, func() holder.Holders {
		return slices.DeleteFunc(t.holders(), func(h holder.Holder) bool { return t.isSelf(h) || !h.Working && !h.IsKits() })
	})
}

// lastSaid passes over the rows that an idle terminal writes too, such as a slash command's.
func lastSaid(transcript string) time.Time {
	for line := range lines.Backward(transcript) {
		row := gjson.ParseBytes(line.Text)
		isReply := row.Get("type").Str == "assistant" && row.Get("message.model").Str != "<synthetic>"
		if isReply || typed.Read(row).Kind == typed.Message {
			return row.Get("timestamp").Time()
		}
	}
	return time.Time{}
}
