package agents

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Codex is OpenAI's Codex CLI.
var Codex = &transcript.Agent{
	Name:  "codex",
	Title: "Codex",
	Roots: func(env transcript.Environment) []transcript.Root {
		return []transcript.Root{home(env, ".codex", "CODEX_HOME")}
	},
	Holds: logs("sessions/*/*/*/*.jsonl", "sessions/*/*/*/*.jsonl.zst", "archived_sessions/*.jsonl", "archived_sessions/*.jsonl.zst",
		"archived_sessions/*/*/*/*.jsonl", "archived_sessions/*/*/*/*.jsonl.zst"),
	NewReader: readerOf("codex", func() dialect { return new(codex) }),
}

// copyTime is the longest that a fork takes to write its parent's rows, to which it gives new times.
const copyTime = 2 * time.Second

// Each call has a token_usage_record, and then token_count events with the running total.
// Older versions write only those events, and copy them into forks and subagents.
type codex struct {
	Owner owner
	// Turn is the same in every copy. Before turns had ids, the first ancestor's id stands in.
	Turn        string
	Model, Tier string
	Forked      time.Time `json:",omitzero"`
	// Inherits is set until a fork has an answer. A running total before that is its parent's.
	Inherits bool
	Total    transcript.Tokens
	Recorded bool // a record has told of the next rise of Total

	last transcript.Call // from a record
}

func (c *codex) wants(row string) bool {
	switch gjson.Get(row, "type").Str {
	case "session_meta", "turn_context", "token_usage_record", "compacted":
		return true
	case "event_msg":
		kind := gjson.Get(row, "payload.type").Str
		return kind == "token_count" || kind == "thread_settings_applied"
	case "response_item":
		return c.Inherits
	}
	return false
}

func (c *codex) take(log *jsonLog, row gjson.Result) {
	values := fields(row, "timestamp", "type", "payload")
	at, payload := timeOf(values[0]), values[2]
	if c.Owner.ID == "" && values[1].Str != "session_meta" {
		c.Owner.ID, _, _ = strings.Cut(filepath.Base(log.path), ".") // the first row is lost
	}
	switch values[1].Str {
	case "session_meta":
		c.takeMeta(payload, at)
	case "turn_context":
		turn := fields(payload, "turn_id", "model")
		c.Turn, c.Model = strings.Clone(cmp.Or(turn[0].Str, c.Turn)), strings.Clone(turn[1].Str)
	case "response_item":
		kind := payload.Get("type").Str
		c.Inherits = payload.Get("role").Str != "assistant" && kind != "reasoning" && !strings.HasSuffix(kind, "_call")
	case "token_usage_record":
		record := fields(payload, "turn_id", "model", "usage", "thread_token_usage")
		c.last = c.call(log, at, cmp.Or(record[0].Str, c.Turn), log.model(cmp.Or(record[1].Str, c.Model)), record[2], codexTokens(log, record[3]))
		c.Recorded, c.Inherits = true, false
		log.add(c.Owner, c.last)
	case "compacted":
		c.last.Source = transcript.Compacting
		log.add(c.Owner, c.last)
		log.compacted(c.Owner, transcript.Compaction{Time: at})
	case "event_msg":
		event := fields(payload, "type", "info")
		if event[0].Str == "thread_settings_applied" {
			c.Tier = strings.Clone(payload.Get("thread_settings.service_tier").Str)
		} else {
			c.takeCount(log, at, event[1])
		}
	}
}

// takeMeta is given the file's own, and then those of the sessions whose history it copied.
func (c *codex) takeMeta(meta gjson.Result, at time.Time) {
	values := fields(meta, "id", "session_id", "cwd", "source", "forked_from_id", "history_base")
	id, subagent := values[0].Str, values[3].Get("subagent")
	if c.Owner.ID == "" {
		session := cmp.Or(values[1].Str, subagent.Get("thread_spawn.parent_thread_id").Str, id)
		c.Owner = owner{strings.Clone(session), strings.Clone(values[2].Str), subagent.Exists()}
		if c.Inherits = values[5].IsObject(); values[4].Str != "" {
			c.Forked = at
		}
	}
	// Later ones repeat an earlier one with other details.
	if c.Total == (transcript.Tokens{}) {
		c.Turn = strings.Clone(id)
	}
}

func (c *codex) takeCount(log *jsonLog, at time.Time, info gjson.Result) {
	usage := fields(info, "total_token_usage", "last_token_usage")
	total := codexTokens(log, usage[0])
	if total == c.Total || total == (transcript.Tokens{}) {
		return
	}
	if !c.Recorded && !c.Inherits {
		log.add(c.Owner, c.call(log, at, c.Turn, c.Model, usage[1], total))
	}
	c.Total, c.Recorded, c.Inherits = total, false, false
}

// call has one id from a record, from an event and from a copy of either.
func (c *codex) call(log *jsonLog, at time.Time, turn, model string, usage gjson.Result, total transcript.Tokens) transcript.Call {
	tokens := codexTokens(log, usage)
	if c.Tier == "flex" || c.Tier == "ultrafast" {
		model += "-" + c.Tier
	}
	return transcript.Call{ID: log.id(turn, tokens, total.Prompt(), total.Output), Time: at, Model: model, Tokens: tokens,
		Fast: c.Tier == "priority" || c.Tier == "fast", Copied: at.Before(c.Forked.Add(copyTime))}
}

func codexTokens(log *jsonLog, usage gjson.Result) transcript.Tokens {
	n := log.counts(usage, "input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
	return fromPrompt(n[0], n[1], n[2], n[3])
}
