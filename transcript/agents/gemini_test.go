package agents

import (
	"fmt"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/agenttest"
)

func geminiStart(id string, n int64, more string) string {
	return fmt.Sprintf(`{"sessionId":%q,"startTime":%q%s}`+"\n", id, agenttest.ISO(minute(n)), more)
}

func TestGemini(t *testing.T) {
	check(t, Gemini, map[string]string{
		"tmp/p/.project_root": "/p\n",
		"tmp/p/chats/session-z.jsonl": geminiStart("z", 0, "") + `{"id":"call-1","type":"gemini","content":"its tokens come later"}` + "\n" +
			call(1).Gemini("") + call(1).Gemini(`,"toolCalls":[{"args":{"tokens":{"input":9}}}]`) + call(2).Gemini("") +
			`{"$patch":{"removeIds":["call-1"]}}` + "\n" + `{"$rewindTo":"call-2"}` + "\n",
		"tmp/p/chats/z/sub.jsonl":        geminiStart("sub", 2, `,"kind":"subagent"`) + call(3).Gemini(""),
		"tmp/p/chats/session-fork.jsonl": geminiStart("fork", 4, "") + call(1).Gemini("") + call(5).Gemini(""),
		// The older format, which resuming copies into the newer.
		"tmp/f121/chats/session-old.json": geminiStart("old", 5, `,"messages":[`+"\n"+`{"type":"user"},`+call(6).Gemini("")+","+call(7).Gemini("")+"]"),
		"tmp/p/chats/session-z.json":      geminiStart("z", 0, `,"messages":[`+call(1).Gemini("")+"]"),
	}, "1 z /p reply m 100/1000/10", "2 z /p reply m 200/2000/20", "3 z /p subagent m 300/3000/30", "5 fork /p reply m 500/5000/50",
		"6 old  reply m 600/6000/60", "7 old  reply m 700/7000/70")
}
