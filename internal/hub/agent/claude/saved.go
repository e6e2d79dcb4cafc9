package claude

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/running"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// transcripts has the session's one transcript, if it can be found.
func (d *Driver) transcripts(id string) []saved.File {
	path, _ := transcript.Locate(filepath.Join(d.ConfigDir, "projects"), id)
	return saved.Stat(path)
}

// Saved implements agent.Driver.
func (d *Driver) Saved(_ context.Context, dir string) ([]agent.Saved, error) {
	return saved.List(saved.Find(d.ConfigDir, "projects/*/*.jsonl"), dir, func(file saved.File) agent.Saved {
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
		if text, _ := typed.Text(row); text != "" && !(agent.Message{Text: text}).IsCommand() {
			return text
		}
	}
	return ""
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
	text, _ := typed.Text(row)
	switch kind := row.Get("type").Str; {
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
