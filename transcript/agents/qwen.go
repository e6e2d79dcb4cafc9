package agents

import (
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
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
	NewReader: readerOf("qwen", func() dialect[qwenRow] { return new(qwen) }),
}

// Every call has an api_response event in the chat's file. The assistant rows lack subagents and compactions.
type qwen struct{}

type qwenRow struct {
	ID         string       `key:"uuid"`
	Session    string       `key:"sessionId"`
	Time       time.Time    `key:"timestamp"`
	Directory  string       `key:"cwd"`
	Subtype    string       `key:"subtype"`
	ForkedFrom jsonwalk.Raw `key:"forkedFrom"`
	Payload    struct {
		Event      qwenEvent `key:"uiEvent"`
		Compaction struct {
			Before int64 `key:"originalTokenCount"`
			After  int64 `key:"newTokenCount"`
		} `key:"info"`
	} `key:"systemPayload"`
	// Early versions kept the format of Gemini CLI, from which Qwen Code was forked.
	Messages []geminiMessage `key:"messages"`
}

type qwenEvent struct {
	Name     string `key:"event.name"`
	Model    string `key:"model"`
	Purpose  string `key:"prompt_id"`
	Subagent string `key:"subagent_name"`
	Protocol string `key:"auth_type"`
	Prompt   int64  `key:"input_token_count"`
	Read     int64  `key:"cached_content_token_count"`
	Output   int64  `key:"output_token_count"`
	Thoughts int64  `key:"thoughts_token_count"`
	Total    int64  `key:"total_token_count"`
}

func (qwen) wants(line []byte) bool {
	kind := jsonwalk.Find(line, "type")
	return kind == "system" || kind == ""
}

func (qwen) take(log *jsonLog, row *qwenRow) {
	session, event, copied := owner{ID: row.Session, Directory: row.Directory}, &row.Payload.Event, row.ForkedFrom != ""
	switch {
	case row.Messages != nil:
		new(gemini).take(log, &geminiRow{Session: row.Session, Messages: row.Messages})
	case row.Subtype == "chat_compression" && !copied:
		log.compacted(session, transcript.Compaction{Time: row.Time, Before: row.Payload.Compaction.Before, After: row.Payload.Compaction.After})
	case strings.HasSuffix(event.Name, ".api_response"):
		// Google's protocol counts thoughts apart from the output, and the others within it.
		if event.Total >= event.Prompt+event.Output+event.Thoughts {
			event.Output += event.Thoughts
		}
		call := transcript.Call{ID: transcript.CallID(log.agent, row.ID), Time: row.Time, Model: event.Model,
			Tokens: fromPrompt(event.Prompt, event.Read, 0, event.Output), Copied: copied}
		call.Partial = event.Protocol == "anthropic" // its cache writes, which cost more, are recorded as plain input
		if session.Side = event.Subagent != ""; strings.HasPrefix(event.Purpose, "compress-") {
			call.Source = transcript.Compacting
		}
		log.add(session, call)
	}
}
