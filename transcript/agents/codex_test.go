package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

const codexDay = "sessions/2026/12/01/rollout-"

func codexMeta(n int64, members string) string {
	return agenttest.CodexRow(minute(n), "session_meta", `{"cwd":"/p",`+members+`}`)
}

func codexTurn(id string) string {
	return agenttest.CodexRow(start, "turn_context", `{"turn_id":"`+id+`","model":"m"}`)
}

// sum is the running total after the calls.
func sum(calls ...int64) (total agenttest.Call) {
	for _, n := range calls {
		total.Add(call(n))
	}
	return total
}

func TestCodexCountsARecordAndItsEventsOnce(t *testing.T) {
	tier := func(name string) string {
		return agenttest.CodexRow(start, "event_msg", `{"type":"thread_settings_applied","thread_settings":{"service_tier":"`+name+`"}}`)
	}
	check(t, Codex, map[string]string{
		codexDay + "a.jsonl": codexMeta(0, `"id":"a","session_id":"a"`) + codexTurn("t1") +
			call(1).CodexRecord("t1", sum(1)) + call(1).CodexCount(sum(1)) + call(1).CodexCount(sum(1)) +
			tier("priority") + call(2).CodexRecord("t1", sum(1, 2)) + call(2).CodexCount(sum(2)) + // the two totals need not agree
			tier("flex") + call(3).CodexRecord("t1", sum(1, 2, 3)),
		// A fork has no copies, but goes on from its parent's total.
		codexDay + "b.jsonl": codexMeta(4, `"id":"b","session_id":"b","forked_from_id":"a","history_base":{"thread_id":"a"}`) + codexTurn("t2") +
			call(3).CodexCount(sum(1, 2, 3)) + call(5).CodexRecord("t2", sum(1, 2, 3, 5)) + call(5).CodexCount(sum(1, 2, 3, 5)),
		"archived_sessions/rollout-c.jsonl": codexMeta(5, `"id":"c","session_id":"a","source":{"subagent":"review"}`) + codexMeta(5, `"id":"a"`) +
			call(6).CodexRecord("t3", sum(6)),
		codexDay + "headless.jsonl": call(8).CodexRecord("t5", sum(8)),
		"history.jsonl":             call(7).CodexRecord("t4", sum(7)),
	}, "1 a /p reply m 100/1000/10", "2 a /p reply m fast 200/2000/20", "3 a /p reply m-flex 300/3000/30", "5 b /p reply m 500/5000/50", "6 a /p subagent m 600/6000/60",
		"8 rollout-headless  reply m 800/8000/80")
}

func TestOlderCodexHasOnlyRunningTotalsAndCopiesThem(t *testing.T) {
	for name, turn := range map[string]func(string) string{"turns have ids": codexTurn, "they have none": func(string) string { return codexTurn("") }} {
		history := func(copiedAt int64) string {
			first, second := call(1), call(2)
			if copiedAt > 0 {
				first.Time, second.Time = minute(copiedAt), minute(copiedAt)
			}
			return codexMeta(copiedAt, `"id":"z"`) + turn("t1") + agenttest.CodexRow(start, "event_msg", `{"type":"token_count","info":null}`) +
				first.CodexCount(sum(1)) + first.CodexCount(sum(1)) + second.CodexCount(sum(1, 2))
		}
		t.Run(name, func(t *testing.T) {
			check(t, Codex, map[string]string{
				codexDay + "z.jsonl":    history(0) + agenttest.Call{}.CodexCount(sum(1, 2)),
				codexDay + "fork.jsonl": codexMeta(3, `"id":"fork","forked_from_id":"z"`) + history(3) + turn("t2") + call(2).CodexCount(sum(1, 2)) + call(4).CodexCount(sum(1, 2, 4)),
				codexDay + "sub.jsonl": codexMeta(3, `"id":"sub","forked_from_id":"z","source":{"subagent":{"thread_spawn":{"parent_thread_id":"z"}}}`) +
					history(3) + turn("t3") + call(5).CodexCount(sum(1, 2, 5)),
				codexDay + "paged.jsonl": codexMeta(5, `"id":"paged","forked_from_id":"z","history_base":{}`) + turn("t4") +
					agenttest.CodexRow(start, "response_item", `{"type":"message","role":"assistant"}`) + call(6).CodexCount(sum(1, 2, 6)),
				// A script can make the very same first call twice.
				codexDay + "again.jsonl": codexMeta(0, `"id":"again"`) + turn("t5") + call(1).CodexCount(sum(1)),
			}, "1 again /p reply m 100/1000/10", "1 z /p reply m 100/1000/10", "2 z /p reply m 200/2000/20",
				"4 fork /p reply m 400/4000/40", "5 z /p subagent m 500/5000/50", "6 paged /p reply m 600/6000/60")
		})
	}
}

func TestACompressedCodexLogIsTheSameCalls(t *testing.T) {
	text := codexMeta(0, `"id":"a"`) + call(1).CodexRecord("t", sum(1)) +
		agenttest.CodexRow(start, "response_item", `{"output":"`+strings.Repeat("long ", 200<<10)+`"}`) +
		call(2).CodexRecord("t", sum(1, 2)) + agenttest.CodexRow(minute(2), "compacted", `{"message":"In short"}`)
	want := []string{"1 a /p reply m 100/1000/10", "2 a /p compaction m 200/2000/20"}
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	packed, root := string(encoder.EncodeAll([]byte(text), nil)), t.TempDir()
	write(t, root, map[string]string{codexDay + "a.jsonl.zst": packed})
	f := follow(Codex, root)
	f.want(t, "compressed", want...)
	write(t, root, map[string]string{codexDay + "a.jsonl": text})
	f.want(t, "both", want...)

	write(t, root, map[string]string{"cut.zst": packed[:len(packed)-9]})
	cut, err := os.Open(filepath.Join(root, "cut.zst"))
	must(t, err)
	defer cut.Close()
	sessions, _, err := Codex.NewReader().Scan(t.Context(), transcript.File{Path: cut.Name()}, cut, transcript.Position{})
	if err == nil || len(sessions) != 1 {
		t.Errorf("a file cut short gave %v and %v, want its first call and an error", sessions, err)
	}
}
