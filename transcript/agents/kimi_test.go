package agents

import (
	"crypto/md5"
	"fmt"
	"testing"
)

const kimiConfig = "default_model = 'b'\n[models.a]\nmodel = 'changed-since'\n[models.b]\nmodel = 'kimi-b'\n"

func TestKimi(t *testing.T) {
	first := call(1).KimiRecord("a", "turn") + call(1).KimiStepEnd()
	check(t, Kimi, map[string]string{
		"config.toml":                kimiConfig,
		"sessions/wd_p/z/state.json": `{"cwd":"/p"}`,
		"sessions/wd_p/f/state.json": `{"workDir":"/q"}`,
		"sessions/wd_p/z/agents/main/wire.jsonl": first + call(2).KimiRecord("a", "session") + call(3).KimiRecord("b", "turn") + call(4).KimiRecord("gone", "turn") +
			`{"type":"subagent.completed","usage":{"inputOther":500,"output":50}}` + "\n",
		"sessions/wd_p/z/agents/agent-0/wire.jsonl": call(5).KimiRecord("a", "turn") + call(5).KimiStepEnd(),
		"sessions/wd_p/f/agents/main/wire.jsonl":    first + `{"type":"forked"}` + "\n" + call(6).KimiRecord("a", "turn") + call(6).KimiStepEnd(),
	}, "1 z /p reply m 100/1000/10", "2 z /p compaction (m) 200/2000/20", "3 z /p reply (kimi-b) 300/3000/30", "4 z /p reply (gone) 400/4000/40",
		"5 z /p subagent m 500/5000/50", "6 f /q reply m 600/6000/60")
}

func TestTheOlderKimiCLI(t *testing.T) {
	status := func(n int64, id string) string {
		c := call(n)
		return fmt.Sprintf(`{"type":"StatusUpdate","payload":{"token_usage":{"input_other":%d,"output":%d,"input_cache_read":%d},"message_id":%s}}`, c.Input, c.Output, c.CacheRead, id)
	}
	row := func(n int64, fraction, message string) string {
		return fmt.Sprintf(`{"timestamp":%d.%s,"message":%s}`+"\n", minute(n).Unix(), fraction, message)
	}
	inParent := func(message string) string { return `{"type":"SubagentEvent","payload":{"event":` + message + `}}` }
	folder := fmt.Sprintf("sessions/%x/", md5.Sum([]byte("/p")))
	first := `{"type":"metadata"}` + "\n" + row(1, "5", status(1, `"r1"`)) + row(1, "6", `{"type":"StatusUpdate","payload":{"token_usage":null}}`)
	check(t, Kimi, map[string]string{
		"config.toml":                       kimiConfig,
		"kimi.json":                         `{"work_dirs":[{"path":"/other"},{"path":"/p"}]}`,
		folder + "a/wire.jsonl":             first + row(2, "2", inParent(status(2, `"r2"`))) + row(3, "2", inParent(status(3, "null"))),
		folder + "a/subagents/s/wire.jsonl": row(2, "1", status(2, `"r2"`)) + row(3, "1", status(3, "null")) + row(4, "1", status(4, `"r4"`)),
		folder + "fork/wire.jsonl":          first + row(5, "0", status(5, "null")),
	}, "1 a /p reply (kimi-b) 100/1000/10", "2 a /p subagent (kimi-b) 200/2000/20", "3 a /p subagent (kimi-b) 300/3000/30",
		"4 a /p subagent (kimi-b) 400/4000/40", "5 fork /p reply (kimi-b) 500/5000/50")
}
