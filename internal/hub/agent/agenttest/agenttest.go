// Package agenttest has what the hub's tests share: a scripted driver, and readers for captured CLI output.
package agenttest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A Driver runs a script in place of a CLI.
type Driver struct {
	agent.Driver // the rest is not scripted
	Script       func(ctx context.Context, process agent.Process) error

	mu      sync.Mutex
	holders holder.Holders
	history []agent.Event
}

// Agent is named "fake", and has every mode but edits.
func (d *Driver) Agent() agent.Agent {
	allows := map[agent.Mode]string{agent.ModePlan: "little", agent.ModeAsk: "some", agent.ModeFull: "all"}
	return agent.Agent{Name: "fake", Program: "sh", Allows: allows, Driver: d, Files: d}
}

// Run runs the script.
func (d *Driver) Run(ctx context.Context, process agent.Process) error { return d.Script(ctx, process) }

// Save adds to the one transcript that every session has.
func (d *Driver) Save(events ...agent.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.history = append(d.history, events...)
}

// SetHolders says who has every session open.
func (d *Driver) SetHolders(holders ...holder.Holder) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.holders = holders
}

// Holders is as set by SetHolders.
func (d *Driver) Holders() func(id, dir string) holder.Holders {
	d.mu.Lock()
	defer d.mu.Unlock()
	holders := d.holders
	return func(string, string) holder.Holders { return holders }
}

// Transcript has a stamp that changes with each Save.
func (d *Driver) Transcript(string) (path, stamp string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.history) == 0 {
		return "", ""
	}
	return "", strconv.Itoa(len(d.history))
}

// Resume names no real program.
func (d *Driver) Resume(id string) []string { return []string{"fake", id} }

// History is what Save was given.
func (d *Driver) History(_ context.Context, _, _ string, from agent.Place, emit func(agent.Event)) (agent.Place, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, event := range d.history[from.Offset:] {
		emit(event)
	}
	return agent.Place{Offset: int64(len(d.history))}, nil
}

// Take takes a turn's next message.
func Take(process agent.Process) agent.Message {
	message := *(<-process.Inputs).Message
	process.Emit(agent.Event{Kind: agent.Taken, ID: message.ID})
	return message
}

// Finish ends a turn with some last words.
func Finish(process agent.Process, text string) error {
	process.Emit(agent.Event{Kind: agent.Text, Text: text})
	process.Emit(agent.Event{Kind: agent.End, Outcome: agent.Done})
	return nil
}

// Echo is a script that repeats the prompt.
func Echo(_ context.Context, process agent.Process) error { return Finish(process, Take(process).Text) }

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// Output is the lines that the CLI wrote in a capture, which may hold both directions.
func Output(t testing.TB, path string) (lines []string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		switch gjson.Get(line, "dir").Str {
		case "":
			lines = append(lines, line)
		case "out":
			lines = append(lines, gjson.Get(line, "frame").Raw)
		}
	}
	return lines
}

// Outline words a transcript's events briefly, one to a line. Others are left out.
func Outline(events []agent.Event) (lines []string) {
	for _, e := range events {
		text := []rune(agent.Headline(e.Text))
		line := fmt.Sprint(e.Kind, " ", string(text[:min(len(text), 24)]))
		switch e.Kind {
		case agent.ToolCall:
			line = fmt.Sprint("tool ", e.Tool.Name, " ", e.Tool.Subject)
		case agent.Asked:
			line = "ask " + e.Ask.Title
		case agent.End:
			line = strings.Replace(line, "end", string(e.Outcome), 1)
		case agent.Returned:
			line += e.ID
		case agent.ModeIs:
			line = "mode " + string(e.Mode)
		case agent.Taken, agent.SessionIs, agent.ContextIs, agent.CatalogIs, agent.LimitsAre, agent.Working:
			continue
		}
		if e.Failed {
			line = "failed " + line
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// AnswerAll checks that events can be logged, and gives each ask among them the first answer that it accepts.
func AnswerAll(t testing.TB, events []agent.Event, answer func(agent.Answer)) {
	for _, e := range events {
		if _, err := json.Marshal(e); err != nil {
			t.Fatalf("cannot log %+v: %v", e, err)
		}
		if e.Ask == nil || len(e.Ask.Options) == 0 {
			continue
		}
		first := agent.Answer{ID: e.ID, Option: e.Ask.Options[0].ID}
		for _, question := range e.Ask.Questions {
			first.Replies = append(first.Replies, []string{append(question.Choices, agent.Choice{ID: "yes"})[0].ID})
		}
		if _, err := e.Ask.Check(first); err == nil {
			answer(first)
		}
	}
}

// WantRows checks the outline of what read makes of a transcript's rows.
func WantRows(t testing.TB, read func(gjson.Result, func(agent.Event)), rows string, want ...string) {
	t.Helper()
	var events []agent.Event
	for row := range strings.Lines(rows) {
		read(gjson.Parse(row), func(e agent.Event) { events = append(events, e) })
	}
	if got := Outline(events); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
