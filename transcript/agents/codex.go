package agents

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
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
	NewReader: readerOf("codex", func() dialect[codexRow] { return new(codex) }),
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
	Total    codexUsage
	Recorded bool // a record has told of the next rise of Total

	last transcript.Call // from a record
}

type codexRow struct {
	Time    time.Time    `key:"timestamp"`
	Type    string       `key:"type"`
	Payload codexPayload `key:"payload"`
}

type codexPayload struct {
	Type  string     `key:"type"`
	Role  string     `key:"role"`
	Turn  string     `key:"turn_id"`
	Model string     `key:"model"`
	Usage codexUsage `key:"usage"`
	Total codexUsage `key:"thread_token_usage"`
	Info  struct {
		Total codexUsage `key:"total_token_usage"`
		Last  codexUsage `key:"last_token_usage"`
	} `key:"info"`
	Settings struct {
		Tier string `key:"service_tier"`
	} `key:"thread_settings"`

	ID          string       `key:"id"`
	Session     string       `key:"session_id"`
	Directory   string       `key:"cwd"`
	ForkedFrom  string       `key:"forked_from_id"`
	HistoryBase jsonwalk.Raw `key:"history_base"`
	Source      struct {
		Subagent jsonwalk.Raw `key:"subagent"`
	} `key:"source"`
}

type codexUsage struct {
	Prompt  int64 `key:"input_tokens"`
	Read    int64 `key:"cached_input_tokens"`
	Written int64 `key:"cache_write_input_tokens"`
	Output  int64 `key:"output_tokens"`
}

func (c *codex) wants(line []byte) bool {
	switch jsonwalk.Find(line, "type") {
	case "session_meta", "turn_context", "token_usage_record", "compacted":
		return true
	case "event_msg":
		kind := jsonwalk.Find(line, "payload", "type")
		return kind == "token_count" || kind == "thread_settings_applied"
	case "response_item":
		return c.Inherits
	}
	return false
}

func (c *codex) take(log *jsonLog, row *codexRow) {
	if c.Owner.ID == "" && row.Type != "session_meta" {
		c.Owner.ID, _, _ = strings.Cut(filepath.Base(log.path), ".") // the first row is lost
	}
	switch p := &row.Payload; row.Type {
	case "session_meta":
		c.takeMeta(p, row.Time)
	case "turn_context":
		c.Turn, c.Model = strings.Clone(cmp.Or(p.Turn, c.Turn)), log.model(p.Model)
	case "response_item":
		c.Inherits = p.Role != "assistant" && p.Type != "reasoning" && !strings.HasSuffix(p.Type, "_call")
	case "token_usage_record":
		c.last = c.call(log, row.Time, cmp.Or(p.Turn, c.Turn), log.model(cmp.Or(p.Model, c.Model)), p.Usage, p.Total)
		c.Recorded, c.Inherits = true, false
		log.add(c.Owner, c.last)
	case "compacted":
		c.last.Source = transcript.Compacting
		log.add(c.Owner, c.last)
		log.compacted(c.Owner, transcript.Compaction{Time: row.Time})
	case "event_msg":
		if p.Type == "thread_settings_applied" {
			c.Tier = strings.Clone(p.Settings.Tier)
		} else if p.Info.Total != c.Total && p.Info.Total != (codexUsage{}) {
			if !c.Recorded && !c.Inherits {
				log.add(c.Owner, c.call(log, row.Time, c.Turn, c.Model, p.Info.Last, p.Info.Total))
			}
			c.Total, c.Recorded, c.Inherits = p.Info.Total, false, false
		}
	}
}

// takeMeta is given the file's own, and then those of the sessions whose history it copied.
func (c *codex) takeMeta(meta *codexPayload, at time.Time) {
	if c.Owner.ID == "" {
		parent := jsonwalk.Find([]byte(meta.Source.Subagent), "thread_spawn", "parent_thread_id")
		c.Owner = owner{strings.Clone(cmp.Or(meta.Session, parent, meta.ID)), strings.Clone(meta.Directory), meta.Source.Subagent != ""}
		if c.Inherits = meta.HistoryBase != ""; meta.ForkedFrom != "" {
			c.Forked = at
		}
	}
	// One that comes after a call repeats an earlier one with other details.
	if c.Total == (codexUsage{}) {
		c.Turn = strings.Clone(meta.ID)
	}
}

// call has one id from a record, from an event and from a copy of either.
func (c *codex) call(log *jsonLog, at time.Time, turn, model string, usage, total codexUsage) transcript.Call {
	tokens := fromPrompt(usage.Prompt, usage.Read, usage.Written, usage.Output)
	if c.Tier == "flex" || c.Tier == "ultrafast" {
		model += "-" + c.Tier
	}
	return transcript.Call{ID: log.id(turn, tokens, total.Prompt, total.Output), Time: at, Model: model, Tokens: tokens,
		Fast: c.Tier == "priority" || c.Tier == "fast", Copied: at.Before(c.Forked.Add(copyTime))}
}
