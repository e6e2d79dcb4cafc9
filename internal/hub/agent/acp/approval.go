package acp

import (
	"cmp"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// approval is the card for a call, whose request came with the arguments in asked.
func (c *toolCall) approval(asked gjson.Result, options []agent.Option) *agent.Ask {
	call := agent.Call{Name: c.label(), Action: c.action(), Arguments: []gjson.Result{asked, c.input}, Files: c.files()}
	if c.kind == "" { // as from a sub-agent, whose calls are not announced
		call.Action = agent.Execute
	}
	known := asked.Exists() || c.input.Exists()
	if !known || c.title != c.name && c.title != asked.Raw {
		call.Title = c.title
	}
	for _, item := range c.content.Array() {
		if text := agent.PlainText(item.Get("content")); text != c.input.Raw {
			call.Remarks = append(call.Remarks, text)
		}
	}
	ask := call.Approval(options)
	if !known && c.kind != "execute" && len(c.diffs) == 0 {
		ask.Note = "The agent sent this description, and not the call's own arguments."
	}
	return ask
}

// files has each path in the call's diffs and locations once.
func (c *toolCall) files() (files []agent.File) {
	at := map[string]int{}
	for _, location := range c.locations {
		file := agent.File{Verb: "Path", Path: location.Get("path").Str}
		if c.kind == "edit" {
			file.Note = "The agent sent no diff. It may change, move or delete this file."
		} else if c.action() == agent.Edit {
			file.Verb = kindNames[c.kind]
		}
		if _, seen := at[file.Path]; !seen {
			at[file.Path], files = len(files), append(files, file)
		}
	}
	for _, diff := range c.diffs {
		file := c.changed(diff)
		i, seen := at[file.Path]
		if !seen {
			at[file.Path], files = len(files), append(files, file)
			continue
		}
		file.Diff = files[i].Diff + file.Diff // codex-acp sends a diff for each hunk
		files[i] = file
		// It and OpenCode send a move as an edit of a file that is not there yet, and list the source just before it.
		if file.Verb == "Edit" && isAbsent(file.Path) && i > 0 && !c.hasDiff(files[i-1].Path) {
			files[i-1].Verb, files[i-1].Note, files[i].Verb = "Move", "", "Move to"
		}
	}
	return files
}

func (c *toolCall) changed(diff gjson.Result) agent.File {
	path, before, after := diff.Get("path").Str, diff.Get("oldText").Str, diff.Get("newText").Str
	switch kind := cmp.Or(diff.Get("_meta.kind").Str, c.kind); {
	case kind == "delete":
		return agent.File{Verb: "Delete", Path: path, Diff: agent.Diff(before, after)}
	case before == "" && kind != "update": // Codex adds a file over one that exists, and does not say so
		return agent.Written(path, after)
	case after == "" && kind != "update" && holds(path, before): // OpenCode sends both alike
		return agent.File{Verb: "Empty or delete", Path: path, Diff: agent.Diff(before, after)}
	}
	return agent.File{Verb: "Edit", Path: path, Diff: agent.Diff(before, after)}
}

func (c *toolCall) hasDiff(path string) bool {
	return slices.ContainsFunc(c.diffs, func(diff gjson.Result) bool { return diff.Get("path").Str == path })
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return os.IsNotExist(err)
}

func holds(path, text string) bool {
	content, err := agent.ReadPlainFile(path)
	return err == nil && content == text
}
