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
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
)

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

// Look takes the time at which the terminal loaded the session, or ended its last turn.
func (t Terminal) Look(since time.Time) State {
	self, writers := t.holders()
	if self.IsKits() { // its front end has asked already
		return State{}
	}
	state := State{MovedOn: lastSaid(t.Transcript).After(since)}
	if len(writers) > 0 {
		state.Held, state.Working = writers.Main().String(), writers.Main().Working
	}
	return state
}

// TakeOver ends those that write to the session.
func (t Terminal) TakeOver() error {
	_, writers := t.holders()
	return writers.End(true)
}

// holders leaves out another terminal that is idle. That one catches up in its turn.
func (t Terminal) holders() (self holder.Holder, writers holder.Holders) {
	claudeDir, id := filepath.Join(t.Transcript, "../../.."), strings.TrimSuffix(filepath.Base(t.Transcript), ".jsonl")
	writers = slices.DeleteFunc(holder.All(claudeDir)[id], func(h holder.Holder) bool {
		if h.Process.PID == t.PID {
			self = h
		}
		return h.Process.PID == t.PID || !h.Working && !h.IsKits()
	})
	return self, writers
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
