package agents

import (
	"strings"
	"testing"
)

func TestQwen(t *testing.T) {
	changed := func(n int64, session string, pairs ...string) string {
		return strings.NewReplacer(pairs...).Replace(call(n).Qwen(session, "/p"))
	}
	check(t, Qwen, map[string]string{
		"projects/-p/chats/z.jsonl": call(1).Qwen("z", "/p") +
			changed(2, "z", `"auth_type"`, `"subagent_name":"explore","auth_type"`) +
			changed(3, "z", "z########0", "compress-17") +
			changed(4, "z", `"output_token_count":40`, `"output_token_count":36`), // by Google's protocol
		"projects/-p/chats/archive/fork.jsonl": changed(1, "fork", `"version"`, `"forkedFrom":{"sessionId":"z"},"version"`) + call(5).Qwen("fork", "/p"),
		"tmp/f121/chats/session-old.json":      geminiStart("old", 5, `,"messages":[`+strings.Replace(call(6).Gemini(""), `"gemini"`, `"qwen"`, 1)+"]"),
	}, "1 z /p reply m 100/1000/10", "2 z /p subagent m 200/2000/20", "3 z /p compaction m 300/3000/30", "4 z /p reply m 400/4000/40",
		"5 fork /p reply m 500/5000/50", "6 old  reply m 600/6000/60")
}
