package acp

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

var (
	actions   = map[string]agent.Action{"edit": agent.Edit, "delete": agent.Edit, "move": agent.Edit, "execute": agent.Execute}
	kindNames = map[string]string{
		"edit": "Edit", "delete": "Delete", "move": "Move", "execute": "Shell", "read": "Read", "search": "Search", "fetch": "Fetch",
	}
	// A title can begin with the tool's name. Any other start is part of a command or a sentence.
	leadingName = regexp.MustCompile(`^([\w-]{1,128})(?:$|: )`)
)

// A toolCall gathers what the agent tells of a call, a field or two at a time.
type toolCall struct {
	name, title, kind string
	input, content    gjson.Result
	diffs, locations  []gjson.Result
	diff, output      string // for the transcript
	nested            bool
	shown             agent.Tool
}

func newToolCall(first gjson.Result) *toolCall {
	call := &toolCall{name: first.Get("_meta.toolName").Str, nested: isNested(first)}
	if match := leadingName.FindStringSubmatch(first.Get("title").Str); match != nil {
		call.name = match[1]
	}
	return call
}

// rawInput does not exist if the update has no arguments.
func rawInput(update gjson.Result) gjson.Result {
	input := update.Get("rawInput")
	if input.Type == gjson.Null || input.IsObject() && len(input.Map()) == 0 {
		return gjson.Result{}
	}
	return input
}

// merge adds an update, or a permission request's toolCall.
func (c *toolCall) merge(update gjson.Result) {
	c.title = cmp.Or(update.Get("title").Str, c.title)
	c.kind = cmp.Or(update.Get("kind").Str, c.kind)
	if mcp := update.Get("_meta.gemini-cli.mcp"); mcp.Exists() { // its title can be just an argument
		c.name = mcp.Get("server_name").Str + ": " + mcp.Get("tool_name").Str
	}
	if input := rawInput(update); input.Exists() {
		c.input = input
	}
	if locations := update.Get("locations").Array(); len(locations) > 0 {
		c.locations = locations
	}
	content := update.Get("content")
	text, diffs := readContent(content)
	if len(diffs) > 0 {
		c.diffs, c.diff = diffs, joinDiffs(diffs)
	}
	if text != "" || len(diffs) > 0 {
		c.content, c.output = content, text
	}
	// kimi streams the arguments as content, and asks for approval before it sends rawInput.
	if !c.input.Exists() && update.Get("status").Str != "failed" && strings.HasPrefix(text, "{") && gjson.Valid(text) {
		c.input = gjson.Parse(text)
	}
}

func readContent(content gjson.Result) (text string, diffs []gjson.Result) {
	var texts []string
	for _, item := range content.Array() {
		if item.Get("type").Str == "diff" {
			diffs = append(diffs, item)
		} else if block := item.Get("content"); block.Exists() {
			texts = append(texts, agent.PlainText(block))
		} else {
			texts = append(texts, agent.PlainText(item))
		}
	}
	return strings.Join(texts, "\n"), diffs
}

// joinDiffs puts the path above each diff, if there are several.
func joinDiffs(diffs []gjson.Result) string {
	var all strings.Builder
	for _, diff := range diffs {
		if len(diffs) > 1 {
			all.WriteString("=" + diff.Get("path").Str + "\n")
		}
		all.WriteString(agent.Diff(diff.Get("oldText").Str, diff.Get("newText").Str))
	}
	return agent.Clip(all.String())
}

func (c *toolCall) label() string { return cmp.Or(c.name, kindNames[c.kind], "Tool") }

func (c *toolCall) action() agent.Action { return cmp.Or(actions[c.kind], agent.Other) }

// tool is the call's row in the transcript.
func (c *toolCall) tool() *agent.Tool {
	tool := agent.DescribeTool(c.label(), c.action(), c.input)
	tool.Nested = c.nested
	if c.diff != "" {
		tool.Diff, tool.Input = c.diff, ""
	}
	if tool.Subject == "" && c.title != c.name {
		tool.Subject = agent.Clip(c.title)
	}
	return tool
}
