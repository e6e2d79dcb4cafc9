package acp

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

var actions = map[string]agent.Action{"edit": agent.Edit, "delete": agent.Edit, "move": agent.Edit, "execute": agent.Execute}

// A translator turns session/update notifications into events.
type translator struct {
	emit     func(agent.Event)
	message  string // the id of the message being streamed
	taskNews string
	calls    map[string]*toolCall
}

// A toolCall gathers what the agent tells of a call, a field or two at a time.
type toolCall struct {
	name, title, kind string
	input             gjson.Result
	diff, output      string
	nested            bool
	shown             agent.Tool
}

func newTranslator(emit func(agent.Event)) *translator {
	return &translator{emit: emit, message: "none yet", calls: map[string]*toolCall{}} // a piece can have no id
}

func (t *translator) update(update gjson.Result) (understood bool) {
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		if source := update.Get("_meta.source").Str; source == "background_task_completed" || source == "background_notification" {
			t.taskEnded(update)
			return true
		}
		if isNested(update) {
			return t.chunk(agent.Thinking, update)
		}
		return t.chunk(agent.Text, update)
	case "agent_thought_chunk":
		return t.chunk(agent.Thinking, update)
	case "tool_call", "tool_call_update":
		t.toolUpdate(update)
	case "plan":
		t.emit(agent.Event{Kind: agent.Text, Text: checklist(update.Get("entries")), First: true})
		t.message = "plan"
	case "usage_update":
		t.emit(agent.Event{Kind: agent.ContextIs, Context: agent.Context{Used: update.Get("used").Int(), Size: update.Get("size").Int()}})
	case "available_commands_update":
		commands := agent.ReadChoices(update.Get("availableCommands"), "name", "name")
		t.emit(agent.Event{Kind: agent.CatalogIs, Catalog: agent.Catalog{Commands: commands}})
	case "config_option_update", "session_info_update", "current_mode_update", "user_message_chunk":
	default:
		return false
	}
	return true
}

// taskEnded shows once what qwen says twice.
func (t *translator) taskEnded(update gjson.Result) {
	if news := update.Get("content.text").Str; news != t.taskNews {
		t.taskNews = news
		t.emit(agent.Event{Kind: agent.Notice, Text: agent.Clip(news)})
	}
}

// isNested reports whether an update comes from a sub-agent, whose words are not the reply.
func isNested(update gjson.Result) bool { return update.Get("_meta.parentToolCallId").Str != "" }

func (t *translator) chunk(kind agent.Kind, update gjson.Result) (understood bool) {
	text := update.Get("content.text")
	if text.Str != "" {
		id := update.Get("messageId").Str
		isWhole := update.Get("_meta.source").Str == "slash_command"
		t.emit(agent.Event{Kind: kind, Text: text.Str, First: id != t.message || isWhole})
		t.message = id
	}
	return text.Exists()
}

func checklist(entries gjson.Result) string {
	var list strings.Builder
	for _, entry := range entries.Array() {
		box := "- [ ] "
		if entry.Get("status").Str == "completed" {
			box = "- [x] "
		}
		list.WriteString(box + entry.Get("content").Str + "\n")
	}
	return list.String()
}

// merge adds an update, or a permission request's toolCall, to what is known of the call.
func (t *translator) merge(update gjson.Result) (id string, call *toolCall) {
	id = update.Get("toolCallId").Str
	if t.calls[id] == nil {
		name, _, _ := strings.Cut(update.Get("title").Str, ":")
		t.calls[id] = &toolCall{name: cmp.Or(agent.Headline(name), "Tool"), nested: isNested(update)}
	}
	call = t.calls[id]
	call.title = cmp.Or(update.Get("title").Str, call.title)
	call.kind = cmp.Or(update.Get("kind").Str, call.kind)
	if input := update.Get("rawInput"); len(input.Map()) > 0 {
		call.input = input
	}
	if text, diff := readContent(update.Get("content")); text+diff != "" {
		call.output, call.diff = text, cmp.Or(diff, call.diff)
		// kimi streams the arguments as content, and asks for approval before it sends rawInput.
		if !call.input.Exists() && update.Get("status").Str != "failed" && strings.HasPrefix(text, "{") && gjson.Valid(text) {
			call.input = gjson.Parse(text)
		}
	}
	return id, call
}

func readContent(content gjson.Result) (text, diff string) {
	var texts []string
	for _, item := range content.Array() {
		if item.Get("type").Str == "diff" {
			diff += agent.Diff(item.Get("oldText").Str, item.Get("newText").Str)
		} else if block := item.Get("content"); block.Exists() {
			texts = append(texts, agent.PlainText(block))
		} else {
			texts = append(texts, agent.PlainText(item))
		}
	}
	return strings.Join(texts, "\n"), diff
}

func (c *toolCall) tool() *agent.Tool {
	tool := agent.DescribeTool(c.name, cmp.Or(actions[c.kind], agent.Other), c.input)
	tool.Nested = c.nested
	if c.diff != "" {
		tool.Diff, tool.Input = agent.Clip(c.diff), ""
	}
	if tool.Subject == "" && c.title != c.name {
		tool.Subject = agent.Headline(c.title)
	}
	return tool
}

func (t *translator) show(id string, call *toolCall) {
	if tool := call.tool(); *tool != call.shown {
		call.shown = *tool
		t.emit(agent.Event{Kind: agent.ToolCall, ID: id, Tool: tool})
	}
}

func (t *translator) toolUpdate(update gjson.Result) {
	id, call := t.merge(update)
	t.show(id, call)
	if status := update.Get("status").Str; status == "completed" || status == "failed" {
		output := cmp.Or(call.output, update.Get("rawOutput").Str)
		t.emit(agent.Event{Kind: agent.Result, ID: id, Text: agent.Clip(output), Failed: status == "failed"})
		if status == "completed" && agent.Schedules(call.name) {
			t.emit(agent.NotScheduled)
		}
		delete(t.calls, id)
	}
}

// modelOption is the session's choice of model, in a reply to session/new, resume or load.
func modelOption(session gjson.Result) gjson.Result {
	return session.Get(`configOptions.#(category=="model")`)
}

func readModels(session gjson.Result) []agent.Choice {
	return agent.ReadChoices(modelOption(session).Get("options"), "value", "name")
}
