package claude

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// transcripts has the session's one transcript, if it can be found.
func (d *Driver) transcripts(id string) []saved.File {
	if id == "" {
		return nil
	}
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
		if text, _ := typed.Text(row.Result); text != "" && !(agent.Message{Text: text}).IsCommand() {
			return text
		}
	}
	return ""
}

// Transcript implements agent.Files.
func (d *Driver) Transcript(id string) (path, stamp string) {
	return saved.Transcript(d.transcripts(id))
}

// Holders implements agent.Files.
func (d *Driver) Holders() func(id, dir string) holder.Holders {
	all := holder.All(d.ConfigDir)
	return func(id, _ string) holder.Holders { return all[id] }
}

// Resume implements agent.Files.
func (d *Driver) Resume(id string) []string { return holder.Resume(id) }

// isResumable is false of a transcript that has only bookkeeping, as a process leaves that is stopped at once.
func isResumable(transcript saved.File) bool {
	for row := range transcript.Rows() {
		if kind := row.Get("type").Str; kind == "user" || kind == "assistant" {
			return true
		}
	}
	return false
}
