package agent

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Call is all that an agent has said of a tool call that waits for approval.
type Call struct {
	Name   string
	Action Action
	Title  string // the agent's own summary, which some make the only place for the command
	// Arguments can come twice, as a request need not repeat all that its call was announced with.
	Arguments []gjson.Result
	Remarks   []string
	Files     []File
}

// A Detail is one of a call's arguments or, with no label, a remark.
type Detail struct {
	Label string `json:"label,omitempty"`
	Text  string `json:"text"`
}

// A File is a path that a call names, with what happens to it as far as that is known.
type File struct {
	Verb string `json:"verb"`
	Path string `json:"path"`
	Diff string `json:"diff,omitempty"`
	Note string `json:"note,omitempty"` // what the card cannot show
}

// The CLIs' names for the arguments that a File repeats.
var (
	pathKeys = []string{"file_path", "notebook_path", "path", "filePath", "filepath"}
	diffKeys = []string{"content", "old_string", "new_string", "oldString", "newString", "before", "after", "diff"}
)

// Approval lays the call out for its card. It cuts nothing, and leaves out only what the card has elsewhere.
func (c Call) Approval(options []Option) *Ask {
	ask := &Ask{Title: "Allow " + c.Name + "?", Tool: &Tool{Name: c.Name, Action: c.Action}, Files: c.files(), Options: options}
	hasDiff := slices.ContainsFunc(ask.Files, func(f File) bool { return f.Diff != "" })
	shown := map[string]bool{"": true}
	for _, file := range ask.Files {
		shown[file.Path] = true
	}
	if c.Action == Execute {
		ask.Tool.Subject = c.argument("command").Str
	}
	listed := map[Detail]bool{{"command", ask.Tool.Subject}: true}
	for _, arguments := range c.Arguments {
		flatten(nil, arguments, func(d Detail) {
			inFiles := slices.Contains(pathKeys, d.Label) && shown[d.Text] || slices.Contains(diffKeys, d.Label) && hasDiff
			if !listed[d] && !inFiles {
				listed[d], shown[d.Text] = true, true
				ask.Details = append(ask.Details, d)
			}
		})
	}
	remarks := c.Remarks
	if ask.Tool.Subject != "" {
		remarks = append([]string{strings.TrimSpace(strings.TrimPrefix(c.Title, ask.Tool.Subject))}, remarks...)
	} else if !shown[c.Title] {
		ask.Tool.Subject = c.Title
	}
	shown[ask.Tool.Subject] = true
	for _, remark := range remarks {
		if !shown[remark] {
			shown[remark] = true
			ask.Details = append(ask.Details, Detail{Text: remark})
		}
	}
	return ask
}

// flatten gives each value of an object under its dotted name, and a string without JSON's escapes.
func flatten(name []string, value gjson.Result, add func(Detail)) {
	if value.IsObject() && (name == nil || len(value.Map()) > 0) {
		for key, member := range value.ForEach {
			flatten(append(name, key.Str), member, add)
		}
	} else if value.Exists() {
		add(Detail{strings.Join(name, "."), cmp.Or(value.Str, strings.TrimSpace(value.Get("@pretty").Raw))})
	}
}

// argument is the first that has one of these names.
func (c Call) argument(names ...string) gjson.Result {
	for _, arguments := range c.Arguments {
		for _, name := range names {
			if value := arguments.Get(name); value.Exists() {
				return value
			}
		}
	}
	return gjson.Result{}
}

// files makes the diff of an edit from its arguments, if the agent has sent none.
func (c Call) files() []File {
	path := c.argument(pathKeys...).Str
	if c.Action != Edit || path == "" || len(c.Files) > 1 || len(c.Files) == 1 && c.Files[0].Diff != "" {
		return c.Files
	}
	file := File{Verb: "Edit", Path: path}
	if len(c.Files) == 1 { // it has the full path
		file = c.Files[0]
	}
	switch content, replacement := c.argument("content"), c.argument("new_string"); {
	case replacement.Exists() && content.Exists(): // which of them the tool reads is unknown, so both stay arguments
	case replacement.Exists():
		file = File{Verb: "Edit", Path: file.Path, Diff: Diff(c.argument("old_string").Str, replacement.Str)}
	case c.argument("mode").Str == "append":
		file = File{Verb: "Append to", Path: file.Path, Diff: Diff("", content.Str)}
	case content.Type == gjson.String:
		file = Written(file.Path, content.Str)
	}
	return []File{file}
}

// Written is a write of a whole file, compared with what is on the disk now.
func Written(path, content string) File {
	before, err := "", errors.New("the agent gave no full path")
	if filepath.IsAbs(path) {
		before, err = ReadPlainFile(path)
	}
	file := File{Verb: "Replace", Path: path, Diff: Diff(before, content)}
	if errors.Is(err, fs.ErrNotExist) {
		file.Verb = "Create"
	} else if err != nil {
		file.Verb, file.Note = "Write", "What this replaces is not shown: "+err.Error()+"."
	}
	return file
}
