// Package kimi is Kimi Code: the ACP driver, and a reader of its own files.
// Over ACP, kimi lists no session begun in a terminal, and loading one takes its lock from that terminal.
package kimi

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/acp"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

var config = acp.Config{
	Command: []string{"kimi", "acp"},
	Modes: map[agent.Mode]acp.Mode{
		agent.ModePlan:  {ID: "plan", Allows: "Reads and plans. No writes, no shell."},
		agent.ModeAsk:   {ID: "default", Allows: "Edits the repository unasked. Asks before commands, except read-only ones and those your settings allow."},
		agent.ModeEdits: {ID: "default", Allows: "For Kimi, the same as ask: edits the repository unasked, and asks before most commands."},
		agent.ModeFull:  {ID: "yolo", Allows: "Edits and runs unasked. Kimi still asks about what it finds sensitive."},
	},
	OnceOnly:   true,
	Delegates:  true, // its own plan mode binds neither its shell nor its sub-agents
	PlanFolder: "agents/main/plans",
	Unfinished: "it runs in the background",
}

const mainTranscript = "agents/main/wire.jsonl"

var actions = map[string]agent.Action{"Write": agent.Edit, "Edit": agent.Edit, "Bash": agent.Execute}

type driver struct {
	*acp.Driver
	home string
}

// Agent is the kimi on the PATH, whose own folder is home.
func Agent(launcher *child.Launcher, home string) agent.Agent {
	d := driver{&acp.Driver{Config: config, Launcher: launcher}, home}
	d.Forgot = func(id string) bool { return len(d.transcripts(id)) == 0 }
	d.NewMonitor = func(id string) acp.Monitor {
		return struct {
			*monitor
			*subAgents
		}{
			newMonitor(func() []saved.File { return d.transcripts(id) }),
			newSubAgents(func() []saved.File { return d.find(id, "agents/agent-*/wire.jsonl") }),
		}
	}
	kimi := d.Agent()
	kimi.Driver, kimi.Files = d, d
	return kimi
}

func (d driver) find(id, pattern string) []saved.File {
	return saved.Find(d.home, "sessions/*/"+id+"/"+pattern)
}

func (d driver) transcripts(id string) []saved.File { return d.find(id, mainTranscript) }

func (d driver) Saved(_ context.Context, dir string) ([]agent.Saved, error) {
	return saved.List(d.find("*", "state.json"), dir, func(file saved.File) agent.Saved {
		state := file.JSON()
		if state.Get("lastPrompt").Str == "" || state.Get("archived").Bool() {
			return agent.Saved{}
		}
		return agent.Saved{ID: state.Get("id").Str, Dir: state.Get("cwd").Str, Title: cmp.Or(state.Get("title").Str, state.Get("lastPrompt").Str)}
	}), nil
}

func (d driver) History(_ context.Context, id, _ string, from agent.Place, emit func(agent.Event)) (agent.Place, error) {
	for _, file := range d.find(id, "state.json") {
		if state := file.JSON(); state.Get("isCustomTitle").Bool() {
			emit(agent.Event{Kind: agent.TitleIs, Text: state.Get("title").Str})
		}
	}
	return saved.NewRows(d.transcripts(id), from, func(row gjson.Result) { readRow(row, emit) })
}

func readRow(row gjson.Result, emit func(agent.Event)) {
	if row.Get("type").Str == "context.append_message" && row.Get("message.origin.kind").Str == "user" {
		emit(agent.Event{Kind: agent.User, Text: strings.TrimSpace(agent.PlainText(row.Get("message.content")))})
		return
	}
	switch event := row.Get("event"); event.Get("type").Str {
	case "content.part":
		if thought := event.Get("part.think").Str; thought != "" {
			emit(agent.Event{Kind: agent.Thinking, Text: thought, First: true})
		} else if text := event.Get("part.text").Str; text != "" {
			emit(agent.Event{Kind: agent.Text, Text: text, First: true})
		}
	case "tool.call":
		name := event.Get("name").Str
		tool := agent.DescribeTool(name, cmp.Or(actions[name], agent.Other), event.Get("args"))
		emit(agent.Event{Kind: agent.ToolCall, ID: event.Get("toolCallId").Str, Tool: tool})
	case "tool.result":
		output := agent.Clip(agent.PlainText(event.Get("result.output")))
		emit(agent.Event{Kind: agent.Result, ID: event.Get("toolCallId").Str, Text: output, Failed: event.Get("result.isError").Bool()})
	}
}

func (d driver) Transcript(id string) (path, stamp string) {
	return saved.Transcript(append(d.transcripts(id), d.find(id, "state.json")...))
}

func (d driver) Resume(id string) []string { return []string{"kimi", "--session", id} }

// Holders goes by the marker that each process leaves in a session while it has that open.
func (d driver) Holders() func(id, dir string) holder.Holders {
	all := map[string]holder.Holders{}
	for _, marker := range d.find("*", "presence/*.json") {
		p, alive := procs.Find(int(marker.JSON().Get("pid").Int()))
		if !alive || p.StartedAt().After(marker.Changed.Add(time.Second)) {
			continue
		}
		session := filepath.Dir(filepath.Dir(marker.Path))
		working := saved.File{Path: filepath.Join(session, mainTranscript)}.IsWorking(p.StartedAt(), tellsOfTurn)
		id := filepath.Base(session)
		all[id] = append(all[id], holder.Holder{Place: holder.Terminal, Working: working, Process: p})
	}
	return func(id, _ string) holder.Holders { return all[id] }
}

func tellsOfTurn(row gjson.Result) (working, sure bool) {
	kind := row.Get("type").Str
	return kind != "turn.ended", kind == "turn.ended" || kind == "turn.prompt" || kind == "context.append_loop_event"
}
