package agents

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"fmt"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
)

// Kimi is Moonshot's Kimi Code, and Kimi CLI before it.
var Kimi = &transcript.Agent{
	Name:  "kimi",
	Title: "Kimi Code",
	Roots: func(env transcript.Environment) []transcript.Root {
		return []transcript.Root{home(env, ".kimi-code", "KIMI_CODE_HOME"), home(env, ".kimi", "KIMI_SHARE_DIR")}
	},
	Holds:     logs("sessions/*/*/agents/*/wire.jsonl", "sessions/*/*/wire.jsonl", "sessions/*/*/subagents/*/wire.jsonl"),
	NewReader: readerOf("kimi", func() dialect[kimiRow] { return new(kimi) }),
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

type kimiRow struct {
	Type   string    `key:"type"`
	Time   time.Time `key:"time"`
	Agent  string    `key:"agentId"`
	Alias  string    `key:"model"`
	Usage  kimiUsage `key:"usage"`
	Scope  string    `key:"usageScope"`
	Before int64     `key:"tokensBefore"`
	After  int64     `key:"tokensAfter"`
	Event  struct {
		Model string    `key:"model"`
		Usage kimiUsage `key:"usage"`
	} `key:"event"`
	kimiCLIRow
}

type kimiUsage struct {
	Input   int64 `key:"inputOther"`
	Output  int64 `key:"output"`
	Read    int64 `key:"inputCacheRead"`
	Written int64 `key:"inputCacheCreation"`
}

func (u kimiUsage) tokens() transcript.Tokens {
	return transcript.Tokens{Input: u.Input, Output: u.Output, CacheRead: u.Read, CacheWrite5m: u.Written}
}

func (k *kimi) wants(line []byte) bool {
	if bytes.HasPrefix(line, []byte(`{"timestamp"`)) {
		return isKimiStatus(line)
	}
	switch jsonwalk.Find(line, "type") {
	case "usage.record", "forked", "context.apply_compaction":
		return true
	case "context.append_loop_event":
		return jsonwalk.Find(line, "event", "type") == "step.end"
	case "":
		return isKimiStatus(line)
	}
	return false
}

func (k *kimi) take(log *jsonLog, row *kimiRow) {
	if k.Owner.ID == "" {
		k.Owner = kimiOwner(log.path)
	}
	switch row.Type {
	case "usage.record":
		tokens := row.Usage.tokens()
		k.OpenAlias = log.model(row.Alias)
		k.Open = transcript.Call{ID: log.id(row.Agent, tokens, row.Time.UnixMilli()), Time: row.Time, Requested: k.model(log, k.OpenAlias), Tokens: tokens}
		if row.Scope == "session" {
			k.Open.Source = transcript.Compacting
		}
		log.add(k.Owner, k.Open)
	case "context.append_loop_event":
		if row.Event.Model != "" && k.Aliases != nil && row.Event.Usage.tokens() == k.Open.Tokens {
			k.Open.Model = log.model(row.Event.Model)
			k.Aliases[k.OpenAlias] = k.Open.Model
			log.add(k.Owner, k.Open)
		}
	case "context.apply_compaction":
		log.compacted(k.Owner, transcript.Compaction{Time: row.Time, Before: row.Before, After: row.After})
	case "forked":
		for _, session := range log.sessions {
			for i := range session.Calls {
				session.Calls[i].Copied = true
			}
		}
	default:
		k.takeStatus(log, &row.kimiCLIRow)
	}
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
	state := gjson.GetMany(beside(strings.TrimSuffix(path, rest)+"state.json"), "cwd", "workDir")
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
