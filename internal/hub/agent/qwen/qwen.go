// Package qwen is Qwen Code: the ACP driver, and a reader of its own files.
// Over ACP, qwen lists one folder's sessions at a time, and takes seconds to replay one.
package qwen

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/acp"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

var config = acp.Config{
	Command: []string{"qwen", "--acp"},
	Modes: map[agent.Mode]acp.Mode{
		agent.ModePlan:  {ID: "plan", Allows: "Reads and plans. No writes, no shell."},
		agent.ModeAsk:   {ID: "default", Allows: "Asks before edits and commands, except read-only ones. A refusal ends the turn."},
		agent.ModeEdits: {ID: "auto-edit", Allows: "Edits files unasked. Asks before commands that are not read-only."},
		agent.ModeFull:  {ID: "yolo", Allows: "Edits and runs anything, unasked."},
	},
	AddDirFlag:   "--add-dir",
	AfterCommand: afterCommand,
}

func afterCommand(name, arguments string) []agent.Event {
	switch {
	case name == "/clear" || name == "/reset" || name == "/new": // resuming the old id would bring the conversation back
		return []agent.Event{{Kind: agent.SessionIs}}
	case name == "/model" && arguments != "": // qwen keeps the choice, which the hub's would undo
		return []agent.Event{{Kind: agent.ModelIs}}
	}
	return nil
}

var actions = map[string]agent.Action{"write_file": agent.Edit, "edit": agent.Edit, "run_shell_command": agent.Execute}

type driver struct {
	*acp.Driver
	home     string
	registry string // where each qwen in a terminal names its session
}

// Agent is the qwen on the PATH, whose sessions are under home and whose settings are under configDir.
func Agent(launcher *child.Launcher, home, configDir string, getenv func(string) string) agent.Agent {
	d := driver{&acp.Driver{Config: config, Launcher: launcher}, home, filepath.Join(configDir, "sessions")}
	d.Forgot = func(id string) bool { return len(d.find(id+".jsonl")) == 0 }
	d.NewGate = func() (acp.Gate, error) { return newGate(systemDefaults(getenv)) }
	d.NewMonitor = func(string) acp.Monitor { return &monitor{} }
	qwen := d.Agent()
	qwen.Driver, qwen.Files = d, d
	return qwen
}

func (d driver) find(name string) []saved.File { return saved.Find(d.home, "projects/*/chats/"+name) }

func (d driver) Saved(_ context.Context, dir string) ([]agent.Saved, error) {
	return saved.List(d.find("*.jsonl"), dir, func(file saved.File) agent.Saved {
		for row := range file.Rows() {
			if text := typed(row.Result); text != "" {
				return agent.Saved{ID: row.Get("sessionId").Str, Dir: row.Get("cwd").Str, Title: text}
			}
		}
		return agent.Saved{}
	}), nil
}

func (d driver) History(_ context.Context, id, _ string, from agent.Place, emit func(agent.Event)) (agent.Place, error) {
	return saved.Dialect{Name: "Qwen", Says: says, Read: readRow}.History(d.find(id+".jsonl"), from, emit)
}

func says(row gjson.Result) (message, reply string) {
	isWords := func(part gjson.Result) bool { return part.Get("text").Str != "" && !part.Get("thought").Bool() }
	if row.Get("type").Str == "assistant" && slices.ContainsFunc(row.Get("message.parts").Array(), isWords) {
		return "", row.Get("uuid").Str
	}
	return typed(row), ""
}

// typed is what the user typed to make a row, or "".
func typed(row gjson.Result) string {
	if row.Get("type").Str != "user" || cmp.Or(row.Get("provenance").Str, "real_user") != "real_user" {
		return ""
	}
	return strings.TrimSpace(cmp.Or(row.Get("systemPayload.displayText").Str, agent.PlainText(row.Get("message.parts"))))
}

func readRow(row gjson.Result, emit func(agent.Event)) {
	if text := typed(row); text != "" {
		emit(agent.Event{Kind: agent.User, Text: text})
		return
	}
	if name := row.Get("systemPayload"); row.Get("subtype").Str == "custom_title" && name.Get("titleSource").Str != "auto" {
		emit(agent.Event{Kind: agent.TitleIs, Text: name.Get("customTitle").Str})
	}
	for _, part := range row.Get("message.parts").Array() {
		switch call, result, text := part.Get("functionCall"), part.Get("functionResponse"), part.Get("text").Str; {
		case call.Exists():
			name := call.Get("name").Str
			tool := agent.DescribeTool(name, cmp.Or(actions[name], agent.Other), call.Get("args"))
			emit(agent.Event{Kind: agent.ToolCall, ID: call.Get("id").Str, Tool: tool})
		case result.Exists():
			failure := result.Get("response.error").String()
			output := agent.Clip(cmp.Or(failure, result.Get("response.output").String()))
			emit(agent.Event{Kind: agent.Result, ID: result.Get("id").Str, Text: output, Failed: failure != ""})
		case text == "" || row.Get("type").Str != "assistant":
		case part.Get("thought").Bool():
			emit(agent.Event{Kind: agent.Thinking, Text: text, First: true})
		default:
			emit(agent.Event{Kind: agent.Text, Text: text, First: true})
		}
	}
}

func (d driver) Transcript(id string) (path, stamp string) {
	return saved.Transcript(d.find(id + ".jsonl"))
}

func (d driver) Resume(id string) []string { return []string{"qwen", "--resume", id} }
