package agents

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Qwen is Alibaba's Qwen Code.
var Qwen = &transcript.Agent{
	Name:       "qwen",
	Title:      "Qwen Code",
	Unrecorded: "follow-up suggestions and side queries",
	Roots: func(env transcript.Environment) []transcript.Root {
		return []transcript.Root{home(env, ".qwen", "QWEN_RUNTIME_DIR", "QWEN_HOME")}
	},
	Holds:     logs("projects/*/chats/*.jsonl", "projects/*/chats/archive/*.jsonl", "tmp/*/chats/*.json"),
	NewReader: readerOf("qwen", func() dialect { return new(qwen) }),
}

// Every call has an api_response event in the chat's file. The assistant rows lack subagents and compactions.
type qwen struct{}

func (qwen) wants(row string) bool {
	kind := gjson.Get(row, "type").Str
	return kind == "system" || kind == ""
}

func (qwen) take(log *jsonLog, row gjson.Result) {
	if strings.HasSuffix(log.path, ".json") {
		// Early versions kept the format of Gemini CLI, from which Qwen Code was forked.
		new(gemini).take(log, row)
		return
	}
	values := fields(row, "uuid", "sessionId", "timestamp", "cwd", "subtype", "systemPayload", "forkedFrom")
	session, at, payload, copied := owner{ID: values[1].Str, Directory: values[3].Str}, timeOf(values[2]), values[5], values[6].IsObject()
	if values[4].Str == "chat_compression" && !copied {
		n := log.counts(payload.Get("info"), "originalTokenCount", "newTokenCount")
		log.compacted(session, transcript.Compaction{Time: at, Before: n[0], After: n[1]})
	}
	event := fields(payload.Get("uiEvent"), "event.name", "model", "prompt_id", "subagent_name",
		"input_token_count", "cached_content_token_count", "output_token_count", "thoughts_token_count", "total_token_count", "auth_type")
	if !strings.HasSuffix(event[0].Str, ".api_response") {
		return
	}
	prompt, output, thoughts := log.count(event[4]), log.count(event[6]), log.count(event[7])
	// Google's protocol counts thoughts apart from the output, and the others within it.
	if log.count(event[8]) >= prompt+output+thoughts {
		output += thoughts
	}
	call := transcript.Call{ID: transcript.CallID(log.agent, values[0].Str), Time: at, Model: event[1].Str,
		Tokens: fromPrompt(prompt, log.count(event[5]), 0, output), Copied: copied}
	call.Partial = event[9].Str == "anthropic" // its cache writes, which cost more, are recorded as plain input
	if session.Side = event[3].Str != ""; strings.HasPrefix(event[2].Str, "compress-") {
		call.Source = transcript.Compacting
	}
	log.add(session, call)
}
