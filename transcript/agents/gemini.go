package agents

import (
	"bytes"
	"path/filepath"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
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
	NewReader: readerOf("gemini", func() dialect[geminiRow] { return new(gemini) }),
}

// The first row describes the session, and a reply is written again whenever one of its tools moves on.
// In older versions the file is that first row alone, with the messages in it.
// Rows that remove messages are passed over, as the calls were still billed.
type gemini struct {
	Owner   owner
	Started time.Time

	lastID string
}

type geminiRow struct {
	geminiMessage
	Session  string          `key:"sessionId"`
	Started  time.Time       `key:"startTime"`
	Kind     string          `key:"kind"`
	Messages []geminiMessage `key:"messages"`
}

type geminiMessage struct {
	ID     string    `key:"id"`
	Time   time.Time `key:"timestamp"`
	Model  string    `key:"model"`
	Tokens struct {
		Prompt   int64 `key:"input"`
		Tool     int64 `key:"tool"`
		Read     int64 `key:"cached"`
		Output   int64 `key:"output"`
		Thoughts int64 `key:"thoughts"`
	} `key:"tokens"`
}

func (g *gemini) wants(line []byte) bool {
	return g.Owner.ID == "" ||
		!bytes.HasPrefix(line, []byte(`{"$`)) && jsonwalk.Find(line, "id") != g.lastID && jsonwalk.Find(line, "type") == "gemini"
}

func (g *gemini) take(log *jsonLog, row *geminiRow) {
	if g.Owner.ID == "" {
		project, inChats := cutLast(log.path, "/chats/")
		g.Owner = owner{strings.Clone(row.Session), strings.TrimSpace(beside(project + "/.project_root")), row.Kind == "subagent"}
		if parent, _, nested := strings.Cut(inChats, "/"); nested {
			g.Owner.ID, g.Owner.Side = parent, true
		} else if g.Owner.ID == "" {
			g.Owner.ID = inChats // the first row is lost
		}
		g.Started = row.Started
	}
	g.takeMessage(log, &row.geminiMessage)
	for i := range row.Messages {
		g.takeMessage(log, &row.Messages[i])
	}
}

func (g *gemini) takeMessage(log *jsonLog, m *geminiMessage) {
	if tokens := fromPrompt(m.Tokens.Prompt+m.Tokens.Tool, m.Tokens.Read, 0, m.Tokens.Output+m.Tokens.Thoughts); tokens.Total() > 0 {
		g.lastID = strings.Clone(m.ID)
		log.add(g.Owner, transcript.Call{ID: transcript.CallID(log.agent, m.ID), Time: m.Time, Model: m.Model, Tokens: tokens, Copied: m.Time.Before(g.Started)})
	}
}
