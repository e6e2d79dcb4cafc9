package acp

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

var (
	likeQwen = Config{Modes: map[agent.Mode]Mode{agent.ModePlan: {ID: "plan"}, agent.ModeAsk: {ID: "default"}}}
	likeKimi = Config{Modes: likeQwen.Modes, OnceOnly: true}
)

// A bench is a process with no CLI behind it: it has been given a prompt, and keeps what it emits and sends.
type bench struct {
	*process
	events []agent.Event
	sent   []gjson.Result
}

func newBench(t testing.TB, config Config, mode agent.Mode, promptID int64) *bench {
	b := &bench{}
	b.process = newProcess(newPeer(func(frame any) {
		data, err := json.Marshal(frame)
		if err != nil {
			t.Fatalf("cannot send %v: %v", frame, err)
		}
		b.sent = append(b.sent, gjson.ParseBytes(data))
	}, func(e agent.Event) { b.events = append(b.events, e) }), config, mode)
	b.lastID = promptID - 1
	b.say("first", "hello")
	return b
}

func (b *bench) say(id, text string) {
	b.input(agent.Input{Message: &agent.Message{ID: id, Text: text}})
}

// play feeds a capture, but for the responses to requests that the bench has not made.
func (b *bench) play(t testing.TB, name string) {
	for _, line := range agenttest.Output(t, "testdata/"+name+".jsonl") {
		if frame := gjson.Parse(line); frame.Get("method").Exists() || b.waiting[frame.Get("id").Int()] != nil {
			b.line(line)
		}
	}
}

func (b *bench) asks() (asks []*agent.Ask) {
	for _, e := range b.events {
		if e.Ask != nil {
			asks = append(asks, e.Ask)
		}
	}
	return asks
}

func TestApprovalsShowWhatIsAsked(t *testing.T) {
	kimi := newBench(t, likeKimi, agent.ModeAsk, 5)
	kimi.play(t, "kimi-approve-deny")
	ask := kimi.asks()[0]
	want := []agent.Option{{ID: "approve_once", Label: "Approve once", Allows: true}, {ID: "reject", Label: "Reject"}}
	if diff := cmp.Diff(want, ask.Options); diff != "" || ask.Tool.Subject != "touch shell.txt" || !kimi.over() {
		t.Errorf("kimi asks %+v\n%s", ask.Tool, diff)
	}

	qwen := newBench(t, likeQwen, agent.ModeAsk, 5)
	qwen.play(t, "qwen-approve-deny")
	if ask := qwen.asks()[0]; !strings.HasSuffix(ask.Files[0].Diff, "+hi\n") || ask.Options[0].ID != "proceed_once" {
		t.Errorf("qwen asks %+v with %+v", ask.Tool, ask.Options)
	}
}

func TestPlanModeRefusesTheShellThatKimiWouldRun(t *testing.T) {
	b := newBench(t, likeKimi, agent.ModePlan, 7)
	b.play(t, "kimi-plan")
	if got := b.sent[1].Get("result.outcome.optionId").Str; got != "reject" || len(b.asks()) > 0 {
		t.Errorf("answered %q, and asked the user %d times", got, len(b.asks()))
	}
	b.line(`{"id":9,"method":"session/request_permission","params":{"toolCall":{"toolCallId":"unannounced","title":"Bash"}}}`)
	if got := b.sent[2].Get("result.outcome.outcome").Str; got != "cancelled" {
		t.Errorf("a call of no known kind got %q", got)
	}
}

type fakeGate struct {
	Gate
	states []bool
	err    error
}

func (g *fakeGate) Shut(shut bool) error {
	g.states = append(g.states, shut)
	return g.err
}

func TestAGateThatCannotShutEndsTheTurn(t *testing.T) {
	stuck := errors.New("stuck")
	for mode, c := range map[agent.Mode]struct {
		from agent.Mode
		want error
	}{agent.ModePlan: {agent.ModeAsk, stuck}, agent.ModeAsk: {agent.ModePlan, nil}} {
		b, lines := newBench(t, likeQwen, c.from, 1), make(chan string, 2)
		b.gate = &fakeGate{err: stuck}
		lines <- `{"method":"session/update","params":{"update":{"sessionUpdate":"current_mode_update","currentModeId":"` + likeQwen.Modes[mode].ID + `"}}}`
		lines <- `{"id":1,"result":{"stopReason":"end_turn"}}`
		err := b.serveUntil(t.Context(), &connection{cli: &child.Child{Lines: lines}}, nil, nil)
		if !errors.Is(err, c.want) || b.over() != (c.want == nil) {
			t.Errorf("a change to %s gives %v; the turn ran to its end: %v", mode, err, b.over())
		}
	}
}

func TestTheShellFollowsTheModeMidTurn(t *testing.T) {
	b, gate := newBench(t, Config{Modes: likeKimi.Modes, Delegates: true}, agent.ModeAsk, 1), &fakeGate{}
	b.gate = gate
	modeIs := func(id string) {
		b.line(`{"method":"session/update","params":{"update":{"sessionUpdate":"current_mode_update","currentModeId":"` + id + `"}}}`)
	}
	modeIs("plan")
	b.line(`{"id":1,"method":"terminal/create","params":{"command":"ls"}}`)
	if got := b.sent[len(b.sent)-1].Get("error.message").Str; got != agent.PlanRefusal {
		t.Errorf("a command got %q", got)
	}
	modeIs("default")
	b.input(agent.Input{Mode: agent.ModeFull})
	b.input(agent.Input{Mode: agent.ModePlan})
	var offers []bool
	for _, frame := range b.sent {
		if frame.Get("method").Str == "initialize" {
			offers = append(offers, frame.Get("params.clientCapabilities.terminal").Bool())
		}
	}
	if want := []bool{true, false, true}; !slices.Equal(offers, want) || !slices.Equal(gate.states, want) {
		t.Errorf("terminals offered: %v; gate shut: %v", offers, gate.states)
	}
}

func TestAnAgentThatDelegatesCanWriteOnlyItsPlan(t *testing.T) {
	b, dir := newBench(t, Config{Delegates: true, PlanFolder: "plans"}, agent.ModePlan, 1), t.TempDir()
	b.session = "s1"
	if err := os.MkdirAll(dir+"/s1/plans", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ method, path, want string }{
		{"write", "/s1/plans/a.md", `[{}]`}, {"read", "/s1/plans/a.md", `[{"content":"text"}]`},
		{"write", "/code.go", `[-32603]`}, {"write", "/s1/plans/../../code.go", `[-32603]`},
		{"read", "/code.go", `[-32002]`}, {"read", "/s1", `[-32603]`},
	} {
		frame, _ := json.Marshal(object{"id": 1, "method": "fs/" + step.method + "_text_file", "params": object{"path": dir + step.path, "content": "text"}})
		b.line(string(frame))
		if got := b.sent[len(b.sent)-1].Get("[result,error.code]").Raw; got != step.want {
			t.Errorf("%+v: got %s", step, got)
		}
	}
}

func TestApprovingAPlanChangesTheMode(t *testing.T) {
	b := newBench(t, likeQwen, agent.ModePlan, 7)
	b.play(t, "qwen-plan")
	if plan := b.asks()[0].Plan; plan != "1. Add the file." || !slices.Contains(agenttest.Outline(b.events), "mode ask") {
		t.Errorf("plan %q, events %q", plan, agenttest.Outline(b.events))
	}
}

func TestAPIErrors(t *testing.T) {
	for name, want := range map[string]string{"kimi-api-error": "mock failure 400", "qwen-api-error": "400 mock failure 400"} {
		b := newBench(t, Config{}, agent.ModeAsk, 11)
		if b.play(t, name); b.end.Outcome != agent.Failed || b.end.Text != want {
			t.Errorf("%s ends with %+v", name, b.end)
		}
	}
}

func TestSignedOutSaysWhereToSignIn(t *testing.T) {
	b := newBench(t, Config{}, agent.ModeAsk, 1)
	if b.line(`{"id":1,"error":{"code":-32000,"message":"Authentication required"}}`); !strings.HasSuffix(b.end.Text, agent.SignInHint) {
		t.Errorf("the turn ends with %q", b.end.Text)
	}
}

func TestASteerThatIsTurnedDownIsNotTaken(t *testing.T) {
	b := newBench(t, likeKimi, agent.ModeAsk, 1)
	b.pushes = true
	b.say("second", "in time")
	b.say("third", "too late")
	b.line(`{"id":2,"result":{"outcome":"injected"}}`)
	b.line(`{"id":1,"result":{"stopReason":"end_turn"}}`)
	if b.over() {
		t.Error("over while a steer is out")
	}
	b.line(`{"id":3,"result":{"outcome":"promptRequired"}}`)
	want := []agent.Event{{Kind: agent.Taken, ID: "first"}, {Kind: agent.Taken, ID: "second"}}
	if diff := cmp.Diff(want, b.events); diff != "" || !b.over() {
		t.Error(diff, b.over())
	}
}

// The log can end in a reply from a terminal, which has no end after it. qwen's pieces have no message id.
func TestATurnsFirstWordsBeginABlock(t *testing.T) {
	b := newBench(t, likeQwen, agent.ModeAsk, 1)
	for _, first := range []bool{true, false} {
		b.line(`{"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"word"}}}}`)
		if piece := b.events[len(b.events)-1]; piece.First != first {
			t.Errorf("got %+v, want First = %v", piece, first)
		}
	}
}

func TestReplay(t *testing.T) {
	for _, name := range []string{"kimi-load", "qwen-load"} {
		b := newBench(t, Config{}, agent.ModeAsk, 99)
		b.handle = replay(b.emit)
		b.play(t, name)
		var kinds []agent.Kind
		for _, e := range b.events[1:] {
			kinds = append(kinds, e.Kind)
		}
		if want := []agent.Kind{agent.User, agent.ToolCall, agent.Result, agent.Text}; !slices.Equal(kinds, want) {
			t.Errorf("%s: %q", name, agenttest.Outline(b.events))
		}
	}
}

func TestWhatIsNotUnderstoodIsShownAndRefused(t *testing.T) {
	b := newBench(t, Config{}, agent.ModeAsk, 1)
	lines := []string{
		`a warning on stdout`, `{"id":77,"result":{}}`, `{"method":"session/update","params":{"update":{"sessionUpdate":"novel"}}}`,
		`{"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"image"}}}}`,
		`{"id":1,"method":"fs/read_text_file"}`,
	}
	for _, line := range lines {
		if b.line(line); b.events[len(b.events)-1].Text != line {
			t.Errorf("%s was dropped", line)
		}
	}
	if code := b.sent[1].Get("error.code").Int(); code != -32601 || b.over() {
		t.Errorf("a request with the prompt's id got %d; over = %v", code, b.over())
	}
}

// Fuzz with -fuzzminimizetime=10x: by default, each find in these long seeds is shrunk for a minute.
func FuzzFrames(f *testing.F) {
	captures, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range captures {
		f.Add(strings.Join(agenttest.Output(f, path), "\n"))
	}
	f.Add(`{"id":1,"method":"elicitation/create","params":{"requestedSchema":{"properties":{"q":{"type":"array","items":{"enum":["a"]}}}}}}`)
	f.Fuzz(func(t *testing.T, output string) {
		b := newBench(t, likeKimi, agent.ModeAsk, 5)
		b.pushes = true
		b.say("second", "steer")
		for line := range strings.Lines(output) {
			b.line(line)
		}
		agenttest.AnswerAll(t, b.events, b.answer)
	})
}
