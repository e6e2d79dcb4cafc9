package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
)

// A bench is a process with no CLI behind it: it has been given a prompt, and keeps what it emits and sends.
type bench struct {
	*process
	events []agent.Event
	sent   []gjson.Result
}

func newBench(t testing.TB, mode agent.Mode) *bench {
	b := &bench{}
	b.process = newProcess("/home/dev/.claude", mode, func(frame any) {
		data, err := json.Marshal(frame)
		if err != nil {
			t.Fatalf("cannot send %v: %v", frame, err)
		}
		b.sent = append(b.sent, gjson.ParseBytes(data))
	}, func(e agent.Event) { b.events = append(b.events, e) })
	b.sent = nil
	b.say("first", "hello")
	return b
}

func (b *bench) say(id, text string) {
	b.input(agent.Input{Message: &agent.Message{ID: id, Text: text}})
}

func (b *bench) lastSent(path string) string { return b.sent[len(b.sent)-1].Get(path).String() }

func TestCapturedTurns(t *testing.T) {
	for name, want := range map[string][]string{
		"partial":        {"thinking The user wants a short a", "text The an", "text swer is **42**.", "done"},
		"api-error":      {"notice Switched to Sonnet 5.5 b", "notice Switched to Sonnet 5 bec", "failed API Error: 400 mock fail"},
		"compact":        {"notice Compacting…", "notice Context compacted", "notice Compacted", "done"},
		"clear":          {"notice Context cleared", "done"},
		"resume-unknown": {"failed No conversation found wi"},
		"usage-command":  {"text You are currently using", "done"},
	} {
		b, over := newBench(t, agent.ModeFull), false
		for _, line := range agenttest.Output(t, "testdata/"+name+".jsonl") {
			over = b.line(line)
		}
		if diff := cmp.Diff(want, agenttest.Outline(b.events)); diff != "" || !over {
			t.Errorf("%s: over = %v\n%s", name, over, diff)
		}
	}
}

func TestABackgroundTaskKeepsTheProcess(t *testing.T) {
	b := newBench(t, agent.ModeFull)
	lines := agenttest.Output(t, "testdata/duplex-background.jsonl")
	for i, line := range lines {
		if over := b.line(line); over != (i == len(lines)-1) {
			t.Errorf("over = %v at line %d", over, i)
		}
	}
	want := []string{"text Done.", "background", "done", `notice Background command "Run`, "text Done.", "done"}
	if diff := cmp.Diff(want, agenttest.Outline(b.events)[2:]); diff != "" {
		t.Error(diff)
	}
}

func TestAWriteShowsWhatItReplaces(t *testing.T) {
	const want = "@@ -1,2 +1,2 @@\n kept\n-old\n+new\n"
	b, path := newBench(t, agent.ModeAsk), filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte("kept\nold\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	b.line(`{"type":"control_request","request":{"subtype":"can_use_tool","tool_name":"Write","input":{"file_path":"` + path + `","content":"kept\nnew\n"}}}`)
	if got := b.events[len(b.events)-1].Ask.Files[0].Diff; got != want {
		t.Errorf("the approval shows %q", got)
	}
	for _, key := range []string{"tool_use_result", "toolUseResult"} {
		b.events = nil
		b.line(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"w"}]},"` +
			key + `":{"type":"update","originalFile":"kept\nold\n","content":"kept\nnew\n"}}`)
		if call := b.events[0]; call.ID != "w" || call.Tool == nil || call.Tool.Diff != want {
			t.Errorf("with %s, the transcript gets %+v", key, call)
		}
	}
}

func TestWhatWillNotLastIsSaid(t *testing.T) {
	b := newBench(t, agent.ModeFull)
	b.line(`{"type":"assistant","message":{"content":[{"type":"tool_use","name":"CronCreate"}]}}`)
	b.say("command", "/effort ultracode")
	b.line(`{"type":"result"}`)
	b.line(`{"type":"result","result":"Ultracode on (this session only): dynamic workflows on every task."}`)
	want := []string{"tool CronCreate", "failed notice The hub runs the agent o", "done", "failed notice The hub starts claude af", "done"}
	if diff := cmp.Diff(want, agenttest.Outline(b.events)); diff != "" {
		t.Error(diff)
	}
}

func TestAResumedSessionsLeftoverTasksDoNotEndThePrompt(t *testing.T) {
	const notified = `{"type":"result","origin":{"kind":"task-notification"}}`
	b := newBench(t, agent.ModeAsk)
	if b.line(notified) || len(agenttest.Outline(b.events)) > 0 {
		t.Errorf("ended before the prompt was read: %q", agenttest.Outline(b.events))
	}
	b.line(`{"type":"user","isReplay":true,"uuid":"` + b.lastSent("uuid") + `"}`)
	if !b.line(notified) {
		t.Error("a prompt that joined a task's turn waits for ever")
	}
}

func TestACompactionMakesTheContextUnknown(t *testing.T) {
	b := newBench(t, agent.ModeAsk)
	for _, line := range agenttest.Output(t, "testdata/compact.jsonl") {
		b.line(line)
	}
	if reported := b.events[len(b.events)-2]; reported.Kind != agent.ContextIs || reported.Context != (agent.Context{}) {
		t.Errorf("the old figure stands: %+v", reported)
	}
}

func TestALateSteerAndACommandWaitTheirTurn(t *testing.T) {
	const result = `{"type":"result","is_error":false}`
	b := newBench(t, agent.ModeAsk)
	b.say("steer", "also this")
	b.say("command", "/compact")
	if len(b.sent) != 2 || b.line(result) {
		t.Fatalf("sent %d frames, or ended with a steer unread", len(b.sent))
	}
	b.line(`{"type":"user","isReplay":true,"uuid":"` + b.lastSent("uuid") + `"}`)
	if b.line(result) || b.lastSent("message.content") != "/compact" || !b.line(result) {
		t.Errorf("the command did not get a turn of its own: %v", b.sent)
	}
}

func TestAMessageThatAHookBlocksComesBackAndEndsNoLater(t *testing.T) {
	b := newBench(t, agent.ModeAsk)
	lifecycle := func(state string) {
		b.line(`{"type":"command_lifecycle","state":"` + state + `","command_uuid":"` + b.lastSent("uuid") + `"}`)
	}
	b.line(`{"type":"user","isReplay":true,"uuid":"` + b.lastSent("uuid") + `"}`)
	b.say("mid-turn", "blocked")
	lifecycle("started")
	lifecycle("completed")
	b.say("late", "blocked too")
	b.line(`{"type":"result","num_turns":2}`)
	lifecycle("started")
	b.line(`{"type":"system","subtype":"informational","level":"warning","prompt_submit_outcome":{"kind":"blocked_by_hook"}}`)
	over := b.line(`{"type":"result","num_turns":0}`)
	if got := agenttest.Outline(b.events); !over || !slices.Equal(got, []string{"returned mid-turn", "returned late", "done"}) {
		t.Errorf("over = %v after %q", over, got)
	}
}

func TestPlanModeRefusesWritesAndShell(t *testing.T) {
	for call, want := range map[string]string{
		`"Bash","tool_input":{"command":"ls"}`:                                         "deny",
		`"Bash","tool_input":{"command":"ls","file_path":"/home/dev/.claude/plans/a"}`: "deny",
		`"Agent","tool_input":{"isolation":"worktree"}`:                                "deny",
		`"Agent","tool_input":{}`:                                                      "",
		`"CronCreate","tool_input":{"durable":true}`:                                   "deny",
		`"Write","tool_input":{"file_path":"/home/dev/repo/a.md"}`:                     "deny",
		`"Write","tool_input":{"file_path":"/home/dev/.claude/plans/../a.md"}`:         "deny",
		`"Write","tool_input":{"file_path":"/home/dev/.claude/plans/a.md"}`:            "",
	} {
		b := newBench(t, agent.ModePlan)
		b.line(`{"type":"control_request","request_id":"r","request":{"subtype":"hook_callback","input":{"tool_name":` + call + `}}}`)
		if len(b.sent) > 1 {
			t.Errorf("%s was answered before the mode's settings were in force", call)
		}
		b.line(`{"type":"control_response","response":{"request_id":"` + b.unapplied + `"}}`)
		if got := b.lastSent("response.response.hookSpecificOutput.permissionDecision"); got != want {
			t.Errorf("%s: %q, want %q", call, got, want)
		}
	}
}

func TestAChangeOfModeMidTurn(t *testing.T) {
	const request = `{"type":"control_request","request_id":"r","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"make"}}}`
	b := newBench(t, agent.ModeAsk)
	b.line(request)
	b.input(agent.Input{Mode: agent.ModePlan})
	b.input(agent.Input{Answer: &agent.Answer{ID: "r", Option: "allow"}})
	if got := b.lastSent("response.response.behavior"); got != "deny" {
		t.Errorf("an approval given in plan mode is sent as %q", got)
	}

	b.input(agent.Input{Mode: agent.ModeFull})
	b.line(`{"type":"system","subtype":"status","permissionMode":"acceptEdits"}`)
	b.line(request)
	if got := b.lastSent("response.response.updatedInput.command"); got != "make" || b.mode != agent.ModeFull {
		t.Errorf("in full mode: approved %q, mode %s", got, b.mode)
	}
}

func TestWhatIsNotUnderstoodIsShown(t *testing.T) {
	for _, line := range []string{
		`a warning on stdout`, `{"type":"novel"}`, `{"type":"system","subtype":"novel"}`, `{"type":"assistant"`,
		`{"type":"assistant","message":{"content":[{"type":"novel"}]}}`,
		`{"type":"control_request","request_id":"r","request":{"subtype":"novel"}}`,
	} {
		b := newBench(t, agent.ModeAsk)
		if b.line(line); b.events[len(b.events)-1].Kind != agent.Unknown {
			t.Errorf("%s was dropped", line)
		}
	}
}

func TestRarerFramesAreUnderstood(t *testing.T) {
	for line, want := range map[string][]string{
		`{"type":"system","subtype":"model_refusal_fallback","content":"Switched to Opus 4.8."}`: {"notice Switched to Opus 4.8."},
		`{"type":"system","subtype":"model_refusal_no_fallback","content":""}`:                   nil,
		`{"type":"system","subtype":"local_command_output","content":"Voice is off"}`:            {"notice Voice is off"},
		`{"type":"system","subtype":"session_writes_lost","error_code":"ENOSPC"}`:                {"notice Claude Code ran out of d"},
		`{"type":"system","subtype":"memory_recall","memories":[]}`:                              nil,
		`{"type":"tool_use_summary","summary":"Read two files"}`:                                 nil,
	} {
		b := newBench(t, agent.ModeAsk)
		b.events = nil
		b.line(line)
		if diff := cmp.Diff(want, agenttest.Outline(b.events)); diff != "" {
			t.Errorf("%s\n%s", line, diff)
		}
	}
}

func TestRows(t *testing.T) {
	agenttest.WantRows(t, readRow, `{"type":"user","message":{"content":"Hello"}}
{"type":"user","isMeta":true,"message":{"content":"A caveat"}}
{"type":"assistant","isSidechain":true,"message":{"content":[{"type":"text","text":"A sub-agent"}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"ls"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"image"}]}]}}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"Also"}}
{"type":"user","message":{"content":"<command-name>/compact</command-name>\n<command-args>briefly</command-args>"}}
{"type":"user","isCompactSummary":true,"message":{"content":"A summary"}}
{"type":"assistant","message":{"model":"<synthetic>","content":[{"type":"text","text":"No response requested."}]}}
{"type":"cost-state"}`,
		"user Hello", "tool Bash ls", "result [image]", "user Also", "user /compact briefly")
}

func TestUsage(t *testing.T) {
	reply := func(name string) gjson.Result {
		return gjson.Get(agenttest.Output(t, "testdata/"+name+".jsonl")[0], "response.response")
	}
	got, err := readUsage(reply("duplex-get-usage"))
	want := []limits.Limit{
		{Kind: limits.FiveHours, Percent: 23, ResetsAt: time.Date(2027, 1, 2, 11, 0, 0, 0, time.UTC)},
		{Kind: limits.SevenDays, Percent: 41, ResetsAt: time.Date(2027, 1, 5, 21, 0, 0, 0, time.UTC)},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if got, err := readUsage(reply("duplex-get-usage-null")); err == nil {
		t.Errorf("no figures were read as %v", got)
	}
}

// Fuzz with -fuzzminimizetime=10x: by default, each find in these long seeds is shrunk for a minute.
func FuzzFrames(f *testing.F) {
	captures, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range captures {
		f.Add(strings.Join(agenttest.Output(f, path), "\n"))
	}
	f.Fuzz(func(t *testing.T, output string) {
		b := newBench(t, agent.ModeAsk)
		for line := range strings.Lines(output) {
			b.line(line)
			readRow(gjson.Parse(line), b.emit)
		}
		agenttest.AnswerAll(t, b.events, b.answer)
	})
}
