package sessions

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
)

func user(text string) agent.Event  { return agent.Event{Kind: agent.User, Text: text} }
func reply(text string) agent.Event { return agent.Event{Kind: agent.Text, Text: text, First: true} }

// ours is the row in which a CLI that keeps ids saves a message sent by say.
func ours(id string) agent.Event {
	return agent.Event{Kind: agent.User, ID: agent.Message{ID: id}.UUID(), Text: id}
}

func tool(id string) agent.Event {
	return agent.Event{Kind: agent.ToolCall, ID: id, Tool: &agent.Tool{Name: "Bash", Subject: id}}
}

// pickUp makes the fixture's session one that the agent has saved.
func (f *fixture) pickUp() {
	var err error
	f.Session, err = f.manager.Create(Draft{Agent: "fake", Dir: f.t.TempDir(), Saved: "native"})
	must(f.t, err)
}

// echoing is an agent that saves its turns, under no ids.
func echoing(t *testing.T) (f *fixture) {
	f = newFixture(t, func(_ context.Context, process agent.Process) error {
		text := agenttest.Take(process).Text
		f.driver.Save(user(text), reply(text))
		return agenttest.Finish(process, text)
	})
	f.pickUp()
	return f
}

func TestTheSameWordsInBothPlacesAreCopiedOnce(t *testing.T) {
	f := echoing(t)
	for _, id := range []string{"first", "second"} {
		f.driver.Save(user("/custom"), user("yes"), reply("yes"))
		must(t, f.Send(t.Context(), Message{ID: id, Text: "yes"}))
		f.waitExit()
	}
	f.driver.Save(user("yes"))
	f.refresh(t.Context())
	visit := []string{"user /custom", "user yes", "text yes", "user yes", "text yes", "done"}
	f.want(slices.Concat(visit, visit, []string{"user yes"})...)
}

func TestASendWhoseConnectionDropsStillCopiesTheTerminalsTurns(t *testing.T) {
	f := echoing(t)
	f.driver.Save(user("desk"))
	dropped, drop := context.WithCancel(t.Context())
	drop()
	must(t, f.Send(dropped, Message{ID: "m", Text: "sofa"}))
	f.want("user desk", "user sofa", "text sofa", "done")
}

func TestAHeldSessionRefusesAMessageUntilItIsTakenOver(t *testing.T) {
	f := echoing(t)
	terminal := exec.Command("sleep", "600")
	must(t, terminal.Start())
	defer terminal.Process.Kill()
	process, _ := procs.Find(terminal.Process.Pid)
	f.driver.SetHolders(holder.Holder{Place: holder.Terminal, Working: true, Process: process})

	if err := f.say("sofa"); err == nil || !strings.Contains(err.Error(), "working in a terminal") || f.View().Holder.Place != holder.Terminal {
		t.Fatalf("got %v, and the page shows %+v", err, f.View().Holder)
	}
	if err := f.TakeOver(t.Context(), false); !errors.Is(err, holder.ErrWorking) || !process.Alive() {
		t.Fatalf("stopped a turn unasked: %v", err)
	}
	must(t, f.TakeOver(t.Context(), true))
	if terminal.Wait(); terminal.ProcessState.String() != "signal: terminated" || f.View().Holder.Place != "" {
		t.Errorf("the terminal ended with %s, and the page shows %+v", terminal.ProcessState, f.View().Holder)
	}
	f.driver.SetHolders()
	must(t, f.say("sofa"))
	f.want("user sofa", "text sofa", "done")
}

func TestAfterAStopOrACrashTheLogFollowsTheTranscript(t *testing.T) {
	for name, c := range map[string]struct {
		shown, saved []agent.Event
		added        []string
	}{
		"nothing was saved":    {[]agent.Event{reply("Half")}, nil, []string{"returned m", "unsaved"}},
		"the reply was not":    {[]agent.Event{reply("One"), tool("a"), reply("Half")}, []agent.Event{ours("m"), reply("One"), tool("a")}, []string{"unsaved"}},
		"the same words twice": {[]agent.Event{reply("Hm"), tool("a")}, []agent.Event{user("m"), reply("Hm"), tool("a"), reply("Hm")}, []string{"text Hm"}},
		"the agent went on": {
			[]agent.Event{tool("a"), reply("Ha"), {Kind: agent.Text, Text: "lf"}},
			[]agent.Event{ours("m"), tool("a"), reply("Half a reply"), tool("b"), {Kind: agent.End, Outcome: agent.Stopped}},
			[]string{"replaced", "text Half a reply", "tool Bash b"},
		},
		"a sub-agent split a reply": {
			[]agent.Event{reply("I started"), {Kind: agent.Thinking, Text: "nested"}, {Kind: agent.Text, Text: " it."}},
			[]agent.Event{ours("m"), reply("I started it."), {Kind: agent.Output, Text: "Shown live"}}, nil,
		},
		"it looks like a report":   {nil, []agent.Event{{Kind: agent.Notice, ID: ours("m").ID, Text: "Finished"}}, nil},
		"a terminal said the same": {nil, []agent.Event{{Kind: agent.User, ID: "other", Text: "m"}}, []string{"user m", "returned m"}},
	} {
		for _, ending := range []string{"stopped", "cut"} {
			t.Run(name+", "+ending, func(t *testing.T) {
				shown := make(chan struct{})
				f := newFixture(t, func(ctx context.Context, process agent.Process) error {
					agenttest.Take(process)
					for _, event := range c.shown {
						process.Emit(event)
					}
					close(shown)
					<-ctx.Done()
					return ctx.Err()
				})
				f.pickUp()
				must(t, f.say("m"))
				<-shown
				f.driver.Save(c.saved...)
				want := slices.Concat([]string{"user m"}, agenttest.Outline(c.shown))
				if ending == "cut" {
					f.crash()
					want = slices.Concat(want, []string{"cut The hub went down during"}, c.added)
				} else {
					f.Stop()
					want = slices.Concat(want, c.added, []string{"stopped"})
				}
				f.driver.Save(user("desk"))
				f.refresh(t.Context())
				f.want(append(want, "user desk")...)
			})
		}
	}
}

func TestATurnFromElsewhereDuringTheHubsIsShown(t *testing.T) {
	var f *fixture
	f = newFixture(t, func(_ context.Context, process agent.Process) error {
		agenttest.Take(process)
		process.Emit(reply("Yes"))
		f.driver.Save(ours("m"), reply("Yes"), agent.Event{Kind: agent.User, ID: "other", Text: "desk"}, reply("Yes"),
			agent.Event{Kind: agent.Forked, Text: "desk is lost"}, reply("on the sofa"))
		process.Emit(reply("on"))
		return agenttest.Finish(process, " the sofa")
	})
	f.pickUp()
	must(t, f.say("m"))
	f.want("user m", "text Yes", "text on", "text the sofa", "done", "user desk", "text Yes", "forked desk is lost")
}

func TestOnlyANewNameInTheTranscriptRenames(t *testing.T) {
	f := echoing(t)
	name := func(title string) string {
		f.driver.Save(agent.Event{Kind: agent.TitleIs, Text: title})
		f.refresh(t.Context())
		return f.View().Title
	}
	first := name("from the desk")
	must(t, f.Apply(Change{Title: new("from the phone")}))
	if got := []string{first, name("from the desk"), name("again")}; !slices.Equal(got, []string{"from the desk", "from the phone", "again"}) {
		t.Errorf("the names were %q", got)
	}
}

func TestASessionOfFormat1GoesOnWhereItsLogEnds(t *testing.T) {
	for name, mirror := range map[string]string{
		"after a turn":    `{"stamp":"2@1799","anchor":"sofa"}`,
		"after a command": `{"stamp":"2@1799","copied":1,"commanded":true}`,
		"after a crash":   `{"anchor":"yes"}`,
		"after a copy":    `{"stamp":"2@1799","copied":2}`,
	} {
		t.Run(name, func(t *testing.T) {
			f, dir := echoing(t), t.TempDir()
			end, want := `{"kind":"end","outcome":"done"}`, []string{"user yes", "done", "user yes"}
			if name == "after a crash" {
				end, want = `{"kind":"end","outcome":"cut"}`, []string{"user yes", "cut", "text not streamed", "user yes"}
			}
			must(t, os.CopyFS(dir+"/sessions/old", fstest.MapFS{
				"session.json": {Data: []byte(`{"format":1,"agent":"fake","title":"Old","mode":"ask","readOnly":true,"native":"native","mirror":` + mirror + `}`)},
				"events.jsonl": {Data: []byte(`{"format":1}` + "\n" + `{"kind":"user","id":"m","text":"yes"}` + "\n" + `{"kind":"taken","id":"m"}` + "\n" + end + "\n")},
			}))
			f.driver.Save(agent.Event{Kind: agent.User, ID: "random", Text: "yes"}, reply("not streamed"), user("yes"))
			f.driver.Save(agent.Event{Kind: agent.TitleIs, Text: "An earlier name"})
			var err error
			f.Session, err = f.load(dir).Get("old")
			must(t, err)
			f.refresh(t.Context())
			if f.want(want...); f.View().Title != "Old" {
				t.Errorf("it is now named %q", f.View().Title)
			}
		})
	}
}
