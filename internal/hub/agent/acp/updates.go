package acp

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A translator turns session/update notifications into events.
type translator struct {
	emit     func(agent.Event)
	message  string // the id of the message being streamed
	taskNews string
	calls    map[string]*toolCall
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
		commands := agent.ReadMenu(update.Get("availableCommands"), "name", "name")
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

func (t *translator) show(id string, call *toolCall) {
	if tool := call.tool(); *tool != call.shown {
		call.shown = *tool
		t.emit(agent.Event{Kind: agent.ToolCall, ID: id, Tool: tool})
	}
}

func (t *translator) toolUpdate(update gjson.Result) {
	id := update.Get("toolCallId").Str
	if t.calls[id] == nil {
		t.calls[id] = newToolCall(update)
	}
	call := t.calls[id]
	call.merge(update)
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
	return agent.ReadMenu(modelOption(session).Get("options"), "value", "name")
}
