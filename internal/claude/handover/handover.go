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

// A Terminal is the Claude Code that asks.
type Terminal struct {
	PID        int
	Transcript string // CLAUDE_DIR/projects/FOLDER/SESSION.jsonl
}

// A State is what others are doing to a terminal's session.
type State struct {
	Held    string `json:"held"` // as in "working in the hub", or ""
	Working bool   `json:"working"`
	// Newest is the id of the last message or reply, if that may be another's. The terminal knows whether it has it.
	Newest string `json:"newest"`
}

// Look takes the end of the terminal's last turn. What it lacks from before then, or from
// before its own start, it has dropped on purpose, as by a rewind or a compaction.
func (t Terminal) Look(since time.Time) (state State) {
	if slices.ContainsFunc(t.holders(), func(h holder.Holder) bool { return t.isSelf(h) && h.IsKits() }) {
		return state // its front end has asked already
	}
	if writers := t.writers(); len(writers) > 0 {
		state.Held, state.Working = writers.Main().String(), writers.Main().Working
	}
	if p, ok := procs.Find(t.PID); ok && since.Before(p.StartedAt()) {
		since = p.StartedAt()
	}
	if row := lastSaid(t.Transcript); row.Get("timestamp").Time().After(since) {
		state.Newest = row.Get("uuid").Str
	}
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
func lastSaid(transcript string) gjson.Result {
	for line := range lines.Backward(transcript) {
		row := gjson.ParseBytes(line.Text)
		isReply := row.Get("type").Str == "assistant" && row.Get("message.model").Str != "<synthetic>"
		if isReply || typed.Read(row).Kind == typed.Message {
			return row
		}
	}
	return gjson.Result{}
}
