package agents

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Kimi is Moonshot's Kimi Code, and Kimi CLI before it.
var Kimi = &transcript.Agent{
	Name:  "kimi",
	Title: "Kimi Code",
	Roots: func(env transcript.Environment) []transcript.Root {
		return []transcript.Root{home(env, ".kimi-code", "KIMI_CODE_HOME"), home(env, ".kimi", "KIMI_SHARE_DIR")}
	},
	Holds:     logs("sessions/*/*/agents/*/wire.jsonl", "sessions/*/*/wire.jsonl", "sessions/*/*/subagents/*/wire.jsonl"),
	NewReader: readerOf("kimi", func() dialect { return new(kimi) }),
}

// Each call has a usage.record, which names the user's alias for the model. The model itself comes in the
// step.end after the tools have run. A call without one is priced by what its alias stood for last, or does now.
type kimi struct {
	Owner   owner
	Aliases map[string]string
	// Open is the call that waits for its step.end.
	Open      transcript.Call
	OpenAlias string
}

func (k *kimi) wants(row string) bool {
	if strings.HasPrefix(row, `{"timestamp"`) || !gjson.Get(row, "type").Exists() {
		kind := gjson.Get(row, "message.type").Str
		return kind == "StatusUpdate" || kind == "SubagentEvent" && gjson.Get(row, "message.payload.event.type").Str == "StatusUpdate"
	}
	switch gjson.Get(row, "type").Str {
	case "usage.record", "forked", "context.apply_compaction":
		return true
	case "context.append_loop_event":
		return gjson.Get(row, "event.type").Str == "step.end"
	}
	return false
}

func (k *kimi) take(log *jsonLog, row gjson.Result) {
	if k.Owner.ID == "" {
		k.Owner = kimiOwner(log.path)
	}
	switch gjson.Get(row.Raw, "type").Str {
	case "usage.record":
		values := fields(row, "time", "agentId", "model", "usage", "usageScope")
		at, alias, tokens := timeOf(values[0]), values[2].Str, kimiTokens(log, values[3])
		k.OpenAlias = strings.Clone(alias)
		k.Open = transcript.Call{ID: log.id(values[1].Str, tokens, at.UnixMilli()), Time: at, Requested: k.model(log, k.OpenAlias), Tokens: tokens}
		if values[4].Str == "session" {
			k.Open.Source = transcript.Compacting
		}
		log.add(k.Owner, k.Open)
	case "context.append_loop_event":
		step := fields(row.Get("event"), "model", "usage")
		if step[0].Str != "" && k.Aliases != nil && kimiTokens(log, step[1]) == k.Open.Tokens {
			k.Open.Model = log.model(step[0].Str)
			k.Aliases[k.OpenAlias] = k.Open.Model
			log.add(k.Owner, k.Open)
		}
	case "context.apply_compaction":
		values := fields(row, "time", "tokensBefore", "tokensAfter")
		log.compacted(k.Owner, transcript.Compaction{Time: timeOf(values[0]), Before: log.count(values[1]), After: log.count(values[2])})
	case "forked":
		for _, session := range log.sessions {
			for i := range session.Calls {
				session.Calls[i].Copied = true
			}
		}
	default:
		k.takeStatus(log, row)
	}
}

// takeStatus reads a row of Kimi CLI, which names no model. A subagent's is in its own file, and often in its parent's too.
func (k *kimi) takeStatus(log *jsonLog, row gjson.Result) {
	session, status := k.Owner, row.Get("message.payload")
	if inner := status.Get("event.payload"); inner.Exists() {
		session.Side, status = true, inner
	}
	n := log.counts(status.Get("token_usage"), "input_other", "output", "input_cache_read", "input_cache_creation")
	call := transcript.Call{Time: fromMilliseconds(row.Get("timestamp").Num * 1000), Requested: k.model(log, ""),
		Tokens: transcript.Tokens{Input: n[0], Output: n[1], CacheRead: n[2], CacheWrite5m: n[3]}}
	if id := status.Get("message_id").Str; id != "" {
		call.ID = log.id(id, call.Tokens)
	} else if call.ID = log.id("", call.Tokens, call.Time.UnixMilli()); k.Owner.Side {
		return // it could not be told from its parent's row
	}
	log.add(session, call)
}

func kimiTokens(log *jsonLog, usage gjson.Result) transcript.Tokens {
	n := log.counts(usage, "inputOther", "output", "inputCacheRead", "inputCacheCreation")
	return transcript.Tokens{Input: n[0], Output: n[1], CacheRead: n[2], CacheWrite5m: n[3]}
}

// model is what an alias stands for. The empty one is the default.
func (k *kimi) model(log *jsonLog, alias string) string {
	if model, known := k.Aliases[alias]; known {
		return model
	}
	var config struct {
		Default string `toml:"default_model"`
		Models  map[string]struct{ Model string }
	}
	root, _ := cutLast(log.path, "/sessions/")
	_ = toml.Unmarshal([]byte(beside(root+"/config.toml")), &config) // without it, the alias is shown
	if k.Aliases == nil {
		k.Aliases = map[string]string{}
	}
	k.Aliases[alias] = cmp.Or(config.Models[cmp.Or(alias, config.Default)].Model, alias)
	return k.Aliases[alias]
}

// kimiOwner reads a path as sessions/FOLDER/SESSION/...
func kimiOwner(path string) owner {
	root, rest := cutLast(path, "/sessions/")
	folder, rest, _ := strings.Cut(rest, "/")
	id, rest, _ := strings.Cut(rest, "/")
	state := fields(gjson.Parse(beside(strings.TrimSuffix(path, rest)+"state.json")), "cwd", "workDir")
	session := owner{id, cmp.Or(state[0].Str, state[1].Str), rest != "wire.jsonl" && rest != "agents/main/wire.jsonl"}
	if session.Directory == "" {
		for _, dir := range gjson.Get(beside(root+"/kimi.json"), "work_dirs.#.path").Array() {
			if fmt.Sprintf("%x", md5.Sum([]byte(dir.Str))) == folder {
				session.Directory = dir.Str
			}
		}
	}
	return session
}
