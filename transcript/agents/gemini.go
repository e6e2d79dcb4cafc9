package agents

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Gemini is Google's Gemini CLI.
var Gemini = &transcript.Agent{
	Name:       "gemini",
	Title:      "Gemini CLI",
	Unrecorded: "model routing, compression and session summaries",
	Roots: func(env transcript.Environment) []transcript.Root {
		root := home(env, "", "GEMINI_CLI_HOME")
		root.Path = filepath.Join(root.Path, ".gemini")
		return []transcript.Root{root}
	},
	Holds:     logs("tmp/*/chats/*.jsonl", "tmp/*/chats/*.json", "tmp/*/chats/*/*.jsonl", "tmp/*/chats/*/*.json"),
	NewReader: readerOf("gemini", func() dialect { return new(gemini) }),
}

// The first row describes the session, and a reply is written again whenever one of its tools moves on.
// In older versions the file is that first row alone, with the messages in it.
// Rows that remove messages are passed over, as the calls were still billed.
type gemini struct {
	Owner   owner
	Started time.Time

	lastID string
}

func (g *gemini) wants(row string) bool {
	if g.Owner.ID == "" {
		return true
	}
	if strings.HasPrefix(row, `{"$`) {
		return false
	}
	return gjson.Get(row, "type").Str == "gemini" && gjson.Get(row, "id").Str != g.lastID
}

func (g *gemini) take(log *jsonLog, row gjson.Result) {
	if g.Owner.ID != "" {
		g.takeMessage(log, row)
		return
	}
	values := fields(row, "sessionId", "startTime", "kind", "messages")
	project, inChats := cutLast(log.path, "/chats/")
	g.Owner = owner{strings.Clone(values[0].Str), strings.TrimSpace(beside(project + "/.project_root")), values[2].Str == "subagent"}
	if parent, _, nested := strings.Cut(inChats, "/"); nested {
		g.Owner.ID, g.Owner.Side = parent, true
	} else if g.Owner.ID == "" {
		g.Owner.ID = inChats // the first row is lost
	}
	g.Started = timeOf(values[1])
	g.takeMessage(log, row)
	for _, message := range values[3].ForEach {
		g.takeMessage(log, message)
	}
}

func (g *gemini) takeMessage(log *jsonLog, message gjson.Result) {
	values := fields(message, "id", "timestamp", "model", "tokens")
	if !values[3].IsObject() {
		return
	}
	g.lastID = strings.Clone(values[0].Str)
	at, n := timeOf(values[1]), log.counts(values[3], "input", "cached", "output", "thoughts", "tool")
	log.add(g.Owner, transcript.Call{ID: transcript.CallID(log.agent, g.lastID), Time: at, Model: values[2].Str,
		Tokens: fromPrompt(n[0]+n[4], n[1], 0, n[2]+n[3]), Copied: at.Before(g.Started)})
}
