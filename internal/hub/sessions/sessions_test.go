package sessions

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
)

func TestARetriedSendRunsOnce(t *testing.T) {
	f := newFixture(t, agenttest.Echo)
	var retries sync.WaitGroup
	for range 5 {
		retries.Go(func() {
			if err := f.say("hello"); err != nil {
				t.Error(err)
			}
		})
	}
	retries.Wait()
	f.waitExit()
	f.crash()
	must(t, f.say("hello"))
	f.want("user hello", "text hello", "done")
}

func TestAMessageThatMissesATurnStartsTheNext(t *testing.T) {
	sent := make(chan struct{})
	f := newFixture(t, func(ctx context.Context, process agent.Process) error {
		<-sent
		return agenttest.Echo(ctx, process)
	})
	must(t, errors.Join(f.say("one"), f.say("two")))
	close(sent)
	f.want("user one", "user two", "text one", "done", "notice Going on with your next", "text two", "done")
	if len(f.news) != 1 {
		t.Errorf("%d notifications, want one at the very end", len(f.news))
	}
}

func TestACrashBetweenTwoTurnsIsMarked(t *testing.T) {
	sent, ended := make(chan struct{}), make(chan struct{})
	f := newFixture(t, func(ctx context.Context, process agent.Process) error {
		<-sent
		agenttest.Echo(ctx, process)
		close(ended)
		<-ctx.Done()
		return nil
	})
	must(t, errors.Join(f.say("one"), f.say("two")))
	close(sent)
	<-ended
	if f.crash(); f.View().Outcome != agent.Cut {
		t.Errorf("a message is left waiting for ever: %q", agenttest.Outline(f.events()))
	}
}

func TestStopAndCrashEndATurnAndTheSessionGoesOn(t *testing.T) {
	for want, interrupt := range map[string]func(*fixture){
		"stopped":                      func(f *fixture) { f.Stop() },
		"cut The hub went down during": (*fixture).crash,
	} {
		working := make(chan struct{})
		f := newFixture(t, func(ctx context.Context, process agent.Process) error {
			if process.Session != "" {
				return agenttest.Finish(process, agenttest.Take(process).Text+" in "+process.Session)
			}
			agenttest.Take(process)
			process.Emit(agent.Event{Kind: agent.SessionIs, ID: "native"})
			close(working)
			<-ctx.Done()
			return ctx.Err()
		})
		must(t, errors.Join(f.say("one"), f.say("untaken")))
		<-working
		interrupt(f)
		must(t, f.say("two"))
		f.want("user one", "user untaken", want, "user two", "text two in native", "done")
	}
}

// A limit on file size makes writes fail part way, as a full disk does.
func TestAFullDiskLosesNothingAcknowledged(t *testing.T) {
	const room = 512 << 10 // above the size of go test's own log, which the limit binds too
	f := newFixture(t, func(ctx context.Context, process agent.Process) error {
		if agenttest.Take(process).Text == "later" {
			return agenttest.Finish(process, "back")
		}
		process.Emit(agent.Event{Kind: agent.Text, Text: "more" + strings.Repeat(" ", room-2000)})
		for ctx.Err() == nil {
			process.Emit(agent.Event{Kind: agent.Text, Text: "more"})
		}
		return ctx.Err()
	})
	var unlimited syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: unlimited.Max}))
	first := f.say("first")
	f.waitExit()
	refused := f.say("later")
	must(t, errors.Join(first, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &unlimited)))
	if view := f.View(); refused == nil || view.Outcome != agent.Cut || !strings.Contains(view.Trouble, "could not write") {
		t.Fatalf("a send to the full disk gave %v, and the session is %+v", refused, view)
	}

	must(t, f.say("later"))
	f.waitExit()
	want := []string{"user first", "text more", "cut the hub could not write", "user later", "text back", "done"}
	if diff := cmp.Diff(want, slices.Compact(agenttest.Outline(f.events()))); diff != "" || f.View().Trouble != "" {
		t.Error(diff, f.View().Trouble)
	}
}

func TestAnAskTakesOneValidAnswer(t *testing.T) {
	f := newFixture(t, func(_ context.Context, process agent.Process) error {
		agenttest.Take(process)
		process.Emit(agent.Event{Kind: agent.Asked, ID: "0", Ask: &agent.Ask{
			Title: "Which?", Options: []agent.Option{{ID: "ok", Allows: true}},
			Questions: []agent.Question{{Choices: []agent.Choice{{ID: "a"}, {ID: "b"}}}},
		}})
		mode, answer := (<-process.Inputs).Mode, (<-process.Inputs).Answer
		return agenttest.Finish(process, string(mode)+answer.ID+answer.Replies[0][0])
	})
	must(t, f.say("hello"))
	agenttest.Eventually(t, "the ask", func() bool { return f.View().State == Waiting })
	id := f.events()[2].ID
	for _, bad := range []agent.Answer{
		{ID: "0", Option: "ok", Replies: [][]string{{"a"}}}, {ID: id, Option: "other"}, {ID: id, Option: "ok"},
		{ID: id, Option: "ok", Replies: [][]string{{"c"}}}, {ID: id, Option: "ok", Replies: [][]string{{"a", "b"}}},
	} {
		if f.Answer(bad) == nil {
			t.Fatalf("took %+v", bad)
		}
	}
	good := agent.Answer{ID: id, Option: "ok", Replies: [][]string{{"b"}}}
	must(t, errors.Join(f.Apply(Change{Mode: new(agent.ModeFull)}), f.Answer(good)))
	if f.Answer(good) == nil || <-f.news != NeedsYou {
		t.Error("took a second answer, or did not notify")
	}
	f.want("user hello", "ask Which?", "answered b", "text full0b", "done")
}

func TestOnlyWhatIsUnansweredIsAskedAgainAfterAnEnd(t *testing.T) {
	answered := make(chan struct{})
	f := newFixture(t, func(ctx context.Context, process agent.Process) error {
		agenttest.Take(process)
		for _, id := range []string{"first", "second"} {
			process.Emit(agent.Event{Kind: agent.Asked, ID: id, Ask: &agent.Ask{Title: id, Options: []agent.Option{{ID: "ok", Label: "Yes"}}}})
		}
		<-answered // and not yet read
		process.Emit(agent.Event{Kind: agent.Background})
		process.Emit(agent.Event{Kind: agent.End, Outcome: agent.Done})
		<-ctx.Done()
		return ctx.Err()
	})
	must(t, f.say("build"))
	agenttest.Eventually(t, "both asks", func() bool { return len(f.events()) == 4 })
	must(t, f.Answer(agent.Answer{ID: f.events()[2].ID, Option: "ok"}))
	close(answered)
	agenttest.Eventually(t, "the end", func() bool { return f.View().Outcome == agent.Done })
	if f.View().State != Waiting || <-f.news != NeedsYou || <-f.news != NeedsYou {
		t.Errorf("the session is %s, or was announced as finished", f.View().State)
	}
	f.Stop()
	f.want("user build", "ask first", "ask second", "answered Yes", "done", "ask second", "stopped")
}

func TestOnlyAnAskThatWaitsIsRevised(t *testing.T) {
	answered := make(chan struct{})
	f := newFixture(t, func(_ context.Context, process agent.Process) error {
		emit := func(kind agent.Kind, title string) {
			process.Emit(agent.Event{Kind: kind, ID: "0", Ask: &agent.Ask{Title: title, Options: []agent.Option{{ID: "ok", Label: "Yes"}}}})
		}
		agenttest.Take(process)
		emit(agent.Asked, "bare")
		emit(agent.Revised, "whole")
		<-answered
		emit(agent.Revised, "too late")
		return agenttest.Finish(process, "Done.")
	})
	must(t, f.say("build"))
	agenttest.Eventually(t, "the revision", func() bool { return len(f.events()) == 4 })
	must(t, f.Answer(agent.Answer{ID: f.events()[3].ID, Option: "ok"}))
	close(answered)
	if f.want("user build", "ask bare", "ask whole", "answered Yes", "text Done.", "done"); len(f.news) != 2 {
		t.Errorf("%d notifications, want one for the ask and one for the end", len(f.news))
	}
}

func TestACLIThatDiesWithABackgroundTaskIsReported(t *testing.T) {
	f := newFixture(t, func(ctx context.Context, process agent.Process) error {
		agenttest.Echo(ctx, process)
		process.Emit(agent.Event{Kind: agent.Background})
		return errors.New("it crashed")
	})
	must(t, f.say("build"))
	f.want("user build", "text build", "done", "failed it crashed")
}

func TestACrashMarksABackgroundTaskAsCutOnce(t *testing.T) {
	f := newFixture(t, func(ctx context.Context, process agent.Process) error {
		agenttest.Echo(ctx, process)
		process.Emit(agent.Event{Kind: agent.Background})
		<-ctx.Done()
		return ctx.Err()
	})
	must(t, f.say("build"))
	agenttest.Eventually(t, "the turn to end", func() bool { return f.View().State == Background })
	f.crash()
	f.crash()
	f.want("user build", "text build", "done", "cut The hub went down while")
}

func TestNotifications(t *testing.T) {
	f := newFixture(t, func(_ context.Context, process agent.Process) error {
		if text := agenttest.Take(process).Text; text != "fail" {
			return agenttest.Finish(process, text)
		}
		return errors.New("it broke")
	})
	for text, want := range map[string]News{"All done.": Finished, "**Shall I go on?**": NeedsYou, "fail": Failed} {
		must(t, f.Send(t.Context(), Message{ID: string(want[:5]), Text: text}))
		if f.waitExit(); <-f.news != want {
			t.Errorf("%q is not announced as %q", text, want)
		}
	}
	must(t, errors.Join(f.Apply(Change{Notify: new(false)}), f.say("quiet")))
	if f.waitExit(); len(f.news) > 0 {
		t.Error("notified with notifications off")
	}
}

func TestRefusalsSayWhatIsWrong(t *testing.T) {
	f := newFixture(t, agenttest.Echo)
	create := func(draft Draft) error {
		_, err := f.manager.Create(draft)
		return err
	}
	send := func(message Message) error { return f.Send(t.Context(), message) }
	for want, err := range map[string]error{
		"not installed":  create(Draft{Agent: "absent", Dir: "/"}),
		"no agent named": create(Draft{Agent: "other", Dir: "/"}),
		"not a folder":   create(Draft{Agent: "fake", Dir: "."}),
		"only letters":   create(Draft{Agent: "fake", Dir: "/", ID: "../up"}),
		"an id may":      create(Draft{Agent: "fake", Dir: "/", Saved: "--help"}),
		"has no mode":    f.Apply(Change{Mode: new(agent.ModeEdits)}),
		"name cannot":    f.Apply(Change{Title: new(" ")}),
		"is empty":       send(Message{ID: "m", Text: " \n"}),
		"1 MiB at most":  send(Message{ID: "m", Text: strings.Repeat("x", MaxMessage+1)}),
		"is not there":   send(Message{ID: "m", Files: []string{"../session.json"}}),
	} {
		if !errors.As(err, new(Refusal)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}
