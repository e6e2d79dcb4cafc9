package agent

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"
)

// An Action is what a tool does, as far as permission goes.
type Action string

const (
	Edit    Action = "edit"
	Execute Action = "execute"
	Other   Action = "other"
)

// A Tool is one call, as the transcript shows it.
type Tool struct {
	Name    string `json:"name"`
	Action  Action `json:"action"`
	Subject string `json:"subject,omitempty"` // the command, path or pattern
	Path    bool   `json:"path,omitempty"`    // the subject is one
	Input   string `json:"input,omitempty"`
	Diff    string `json:"diff,omitempty"`   // hunks of a unified diff; a line that starts with "=" names their file
	Nested  bool   `json:"nested,omitempty"` // made by a sub-agent
}

// Schedules reports whether a tool, by any CLI's name for it, sets a timer in the CLI's process.
func Schedules(name string) bool {
	return name == "CronCreate" || name == "ScheduleWakeup" || name == "LoopWakeup"
}

// NotScheduled follows such a tool, whose own result is a promise.
var NotScheduled = Event{Kind: Notice, Failed: true, Text: "The hub runs the agent only while it has work, so what it schedules does not fire here."}

// DescribeTool reads a call's arguments, which the CLIs name alike.
func DescribeTool(name string, action Action, input gjson.Result) *Tool {
	tool := &Tool{Name: name, Action: action}
	for _, key := range []string{"command", "file_path", "notebook_path", "pattern", "path", "url", "query", "description"} {
		if value := input.Get(key).Str; value != "" {
			tool.Subject, tool.Path = Clip(value), strings.HasSuffix(key, "path")
			break
		}
	}
	if action == Edit {
		tool.Diff = Clip(Diff(input.Get("old_string").Str, cmp.Or(input.Get("new_string").Str, input.Get("content").Str)))
	}
	shownInFull := tool.Diff != "" && !input.Get("replace_all").Bool()
	if !shownInFull && len(input.Map()) > 0 {
		tool.Input = Clip(strings.TrimSpace(input.Get("@pretty").Raw))
	}
	return tool
}

// ReadPlainFile reads a file that an agent has named, which could be a pipe or a film.
func ReadPlainFile(path string) (string, error) {
	const most = 16 << 20
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > most {
		return "", fmt.Errorf("the hub reads only a plain file of up to %d MiB", most>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// PlainText reads content that is a string or a list of blocks. A block with no text is named.
func PlainText(content gjson.Result) string {
	var parts []string
	for _, block := range content.Array() {
		if text := block.Get("text"); text.Exists() || block.Type == gjson.String {
			parts = append(parts, text.Str+block.Str)
		} else {
			parts = append(parts, "["+cmp.Or(block.Get("type").Str, "attachment")+"]")
		}
	}
	return strings.Join(parts, "\n")
}

// Diff is the hunks that turn one text into another. It mentions a missing last newline only if that is a change.
func Diff(before, after string) string {
	unended := func(text string) bool { return text != "" && !strings.HasSuffix(text, "\n") }
	endLine := func(text string) string {
		if unended(text) {
			return text + "\n"
		}
		return text
	}
	if before == "" || after == "" || unended(before) == unended(after) {
		before, after = endLine(before), endLine(after)
	}
	return strings.TrimPrefix(udiff.Unified("a", "b", before, after), "--- a\n+++ b\n")
}
