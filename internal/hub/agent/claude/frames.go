package claude

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

var actions = map[string]agent.Action{
	"Write": agent.Edit, "Edit": agent.Edit, "MultiEdit": agent.Edit, "NotebookEdit": agent.Edit,
	"EnterWorktree": agent.Edit, "ExitWorktree": agent.Edit,
	"CronCreate": agent.Edit, "CronDelete": agent.Edit, // a durable job is a file in the project
	"Bash": agent.Execute, "PowerShell": agent.Execute, "Monitor": agent.Execute,
}

// A translator turns the conversation's frames into events. Transcript rows have the same shape.
type translator struct {
	emit     func(agent.Event)
	streamed string // id of the message whose text came as deltas
	first    bool   // the next delta begins a block
}

func (t *translator) notice(text string) {
	if text != "" {
		t.emit(agent.Event{Kind: agent.Notice, Text: agent.Clip(text)})
	}
}

func (t *translator) frame(frame gjson.Result) {
	switch frame.Get("type").Str {
	case "stream_event":
		t.delta(frame)
	case "assistant":
		t.assistant(frame)
	case "user":
		t.user(frame)
	case "system":
		t.system(frame)
	case "rate_limit_event":
		t.rateLimit(frame.Get("rate_limit_info"))
	case "conversation_reset":
		t.notice("Context cleared")
	case "keep_alive", "tool_progress", "command_lifecycle", "tool_use_summary", "prompt_suggestion":
	default:
		t.emit(agent.NotUnderstood(frame.Raw))
	}
}

func isNested(frame gjson.Result) bool { return frame.Get("parent_tool_use_id").Str != "" }

func (t *translator) delta(frame gjson.Result) {
	if isNested(frame) {
		return // a sub-agent's text is shown whole
	}
	event := frame.Get("event")
	switch event.Get("type").Str {
	case "message_start":
		t.streamed = event.Get("message.id").Str
	case "content_block_start":
		t.first = true
	case "content_block_delta":
		t.piece(agent.Text, event.Get("delta.text").Str)
		t.piece(agent.Thinking, event.Get("delta.thinking").Str)
	}
}

func (t *translator) piece(kind agent.Kind, text string) {
	if text != "" {
		t.emit(agent.Event{Kind: kind, Text: text, First: t.first})
		t.first = false
	}
}

func (t *translator) assistant(frame gjson.Result) {
	message, nested := frame.Get("message"), isNested(frame)
	if frame.Get("error").Exists() && !nested {
		return // the result repeats it
	}
	for _, block := range blocks(message) {
		switch kind := block.Get("type").Str; kind {
		case "text", "thinking":
			if t.streamed != "" && t.streamed == message.Get("id").Str {
				continue
			}
			t.first = true
			if kind == "thinking" || nested {
				t.piece(agent.Thinking, block.Get(kind).Str)
			} else {
				t.piece(agent.Text, block.Get(kind).Str)
			}
		case "tool_use":
			name := block.Get("name").Str
			tool := agent.DescribeTool(name, cmp.Or(actions[name], agent.Other), block.Get("input"))
			tool.Nested = nested
			t.emit(agent.Event{Kind: agent.ToolCall, ID: block.Get("id").Str, Tool: tool})
		case "redacted_thinking":
		default:
			t.emit(agent.NotUnderstood(block.Raw))
		}
	}
}

// blocks is a message's content, which can also be a plain string.
func blocks(message gjson.Result) []gjson.Result {
	content := message.Get("content")
	if content.Type == gjson.String {
		return []gjson.Result{gjson.Parse(`{"type":"text","text":` + content.Raw + `}`)}
	}
	return content.Array()
}

// user shows tool results and a command's output. Other user text is an echo, or is meant for the model.
func (t *translator) user(frame gjson.Result) {
	for _, block := range blocks(frame.Get("message")) {
		if block.Get("type").Str == "tool_result" {
			t.replaced(frame, block.Get("tool_use_id").Str)
			t.emit(agent.Event{
				Kind: agent.Result, ID: block.Get("tool_use_id").Str,
				Text: agent.Clip(agent.PlainText(block.Get("content"))), Failed: block.Get("is_error").Bool(),
			})
		}
	}
	if read := typed.Read(frame); read.Kind == typed.CommandOutput {
		t.notice(read.Text)
	}
}

// replaced shows a Write again, once its result has told what the file held.
func (t *translator) replaced(frame gjson.Result, id string) {
	result := frame.Get("tool_use_result")
	if !result.Exists() {
		result = frame.Get("toolUseResult") // in a saved row
	}
	if before := result.Get("originalFile"); result.Get("type").Str == "update" && before.Type == gjson.String {
		t.emit(agent.Event{Kind: agent.ToolCall, ID: id, Tool: &agent.Tool{
			Name: "Write", Action: agent.Edit, Subject: result.Get("filePath").Str, Path: true,
			Diff: agent.Clip(agent.Diff(before.Str, result.Get("content").Str)), Nested: isNested(frame),
		}})
	}
}

func (t *translator) system(frame gjson.Result) {
	switch frame.Get("subtype").Str {
	case "status":
		if frame.Get("status").Str == "compacting" {
			t.notice("Compacting…")
		}
	case "compact_boundary":
		t.notice("Context compacted")
	case "api_retry":
		t.notice(fmt.Sprintf("The API failed (%s). Retry %d of %d…",
			frame.Get("error"), frame.Get("attempt").Int(), frame.Get("max_retries").Int()))
	case "model_fallback", "model_refusal_fallback", "model_refusal_no_fallback",
		"informational", "local_command_output", "permission_denied", "notification":
		t.notice(cmp.Or(frame.Get("content").Str, frame.Get("message").Str, frame.Get("text").Str))
	case "session_writes_lost":
		t.notice("Claude Code ran out of disk space, and may not remember all of this turn. Free some before you go on")
	case "hook_response":
		if frame.Get("outcome").Str == "error" {
			t.notice("Hook " + frame.Get("hook_name").Str + " failed: " + frame.Get("stderr").Str)
		}
	case "commands_changed":
		t.emit(agent.Event{Kind: agent.CatalogIs, Catalog: agent.Catalog{Commands: readCatalog(frame).Commands}})
	case "init", "thinking_tokens", "background_tasks_changed", "task_started", "task_updated", "task_progress",
		"task_notification", "hook_started", "hook_progress", "session_state_changed", "session_title_changed",
		"vcs_state_changed", "ui_invalidate", "memory_recall", "elicitation_complete":
	default:
		t.emit(agent.NotUnderstood(frame.Raw))
	}
}

func (t *translator) rateLimit(info gjson.Result) {
	limits := readLimits(info.Get("unifiedWindows"), 100, func(window gjson.Result) time.Time {
		if seconds := window.Get("resetsAt").Int(); seconds > 0 {
			return time.Unix(seconds, 0)
		}
		return time.Time{}
	})
	if len(limits) > 0 {
		t.emit(agent.Event{Kind: agent.LimitsAre, Limits: limits})
	}
}

// readResult is the turn's end. An API error has the subtype "success", so only is_error tells.
func readResult(frame gjson.Result) agent.Event {
	if !frame.Get("is_error").Bool() {
		return agent.Event{Kind: agent.End, Outcome: agent.Done}
	}
	reason := cmp.Or(frame.Get("result").Str, frame.Get("errors.0").Str, frame.Get("subtype").Str)
	if strings.Contains(reason, "/login") {
		reason += "\n" + agent.SignInHint
	}
	return agent.Event{Kind: agent.End, Outcome: agent.Failed, Text: agent.Clip(reason)}
}
