package claude

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/running"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// transcripts looks in every project, as a session can move to a worktree.
func (d *Driver) transcripts(id string) []saved.File {
	return saved.Find(d.ConfigDir, "projects/*/"+id+".jsonl")
}

// Saved implements agent.Driver.
func (d *Driver) Saved(_ context.Context, dir string) ([]agent.Saved, error) {
	return saved.List(d.transcripts("*"), dir, func(file saved.File) agent.Saved {
		dir, _ := transcript.Directory(file.Path)
		return agent.Saved{ID: strings.TrimSuffix(filepath.Base(file.Path), ".jsonl"), Dir: dir, Title: title(file)}
	}), nil
}

// title is the name that the session was given, which is repeated near the
// transcript's end, or else its first prompt.
func title(transcript saved.File) string {
	const tailSize = 64 << 10
	file, err := os.Open(transcript.Path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var custom, generated string
	for line := range child.ReadLines(io.NewSectionReader(file, max(0, transcript.Size-tailSize), tailSize)) {
		if strings.HasPrefix(line, `{"type":`) {
			custom = cmp.Or(gjson.Get(line, "customTitle").Str, custom)
			generated = cmp.Or(gjson.Get(line, "aiTitle").Str, generated)
		}
	}
	if name := cmp.Or(custom, generated); name != "" {
		return name
	}
	for row := range transcript.Rows() {
		if text := typed(row); text != "" && !(agent.Message{Text: text}).IsCommand() {
			return text
		}
	}
	return ""
}

var (
	typedCommand = regexp.MustCompile(`(?s)<command-name>(.*?)</command-name>(?:.*<command-args>(.*)</command-args>)?`)
	notTyped     = regexp.MustCompile(`^(<local-command-|<task-notification>|\[Request interrupted by user)`)
)

// typed is what the user typed to make a row, or "".
func typed(row gjson.Result) string {
	if row.Get("attachment.type").Str == "queued_command" && row.Get("attachment.commandMode").Str == "prompt" {
		return row.Get("attachment.prompt").Str
	}
	if row.Get("type").Str != "user" || row.Get("isMeta").Bool() || row.Get("isCompactSummary").Bool() ||
		row.Get("message.content.0.type").Str == "tool_result" {
		return ""
	}
	text := agent.PlainText(row.Get("message.content"))
	if notTyped.MatchString(text) {
		return ""
	}
	if command := typedCommand.FindStringSubmatch(text); command != nil && strings.HasPrefix(text, "<command-") {
		return strings.TrimSpace(command[1] + " " + command[2])
	}
	return text
}

// History implements agent.Driver.
func (d *Driver) History(_ context.Context, id, _ string, from int64, emit func(agent.Event)) (int64, error) {
	return saved.RowsFrom(d.transcripts(id), from, func(row gjson.Result) { readRow(row, emit) })
}

// isFiller reports whether a row is what a resume puts in place of a reply that was stopped.
func isFiller(row gjson.Result) bool {
	return row.Get("message.model").Str == "<synthetic>" && agent.PlainText(row.Get("message.content")) == "No response requested."
}

func readRow(row gjson.Result, emit func(agent.Event)) {
	switch text, kind := typed(row), row.Get("type").Str; {
	case row.Get("isSidechain").Bool() || isFiller(row):
	case text != "":
		emit(agent.Event{Kind: agent.User, Text: text})
	case row.Get("isApiErrorMessage").Bool():
		emit(agent.Event{Kind: agent.Notice, Text: agent.PlainText(row.Get("message.content")), Failed: true})
	case kind == "user" || kind == "assistant" || row.Get("subtype").Str == "compact_boundary":
		(&translator{emit: emit}).frame(row)
	}
}

// Probe implements agent.Driver.
func (d *Driver) Probe(id, _ string) agent.Probe {
	open := slices.ContainsFunc(running.Running(d.ConfigDir), func(s running.Session) bool {
		return s.ID == id && !d.Launcher.Owns(procs.Process{PID: s.PID})
	})
	return agent.Probe{Open: open, Stamp: saved.Stamp(d.transcripts(id))}
}
