package chat

import (
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestRepliesStreamAsTheyAreWritten(t *testing.T) {
	s := newScene(t)
	gate := mockapi.NewGate()
	s.Send(s.script("write", mockapi.Answer(mockapi.Thinking("hm"), mockapi.Text("First half, "), mockapi.Hold(gate), mockapi.Text("second half."))))
	if got := s.WaitKind("stream_delta").Get("content").Str; got != "First half, " {
		t.Errorf("got %q", got)
	}
	gate.Release()
	s.WaitKind("stream_end")
	s.WaitText("First half, second half.")
	s.waitComplete("success")
	s.wantCount("stream_end", 1)
}

func TestALongReplyDoesNotPushOtherFramesOutOfTheReplay(t *testing.T) {
	s := newScene(t)
	gate := mockapi.NewGate()
	words := slices.Repeat([]mockapi.Part{mockapi.Text("word ")}, 5500)
	s.Send(s.script("ramble", mockapi.Answer(mockapi.Bash("echo first")), mockapi.Answer(append(words, mockapi.Text("end"), mockapi.Hold(gate))...)))
	harness.Eventually(t, "the last delta", func() bool { return len(where(s.Frames(), "content", "end")) > 0 })
	other := s.ChatIn(t, s.Session)
	other.Subscribe(0)
	other.WaitKind("tool_use")
	gate.Release()
	other.WaitKind("complete")
}

func TestAnAPIErrorShowsOnceAndFailsTheRun(t *testing.T) {
	s := newScene(t)
	s.Send(s.script("fail", mockapi.Fail(403, "permission_error", "no access for you")))
	s.waitComplete("failed")
	// The next run starts only after the failed process has exited.
	s.Send(s.script("hello"))
	s.waitComplete("success")

	var live []string
	for _, frame := range s.Frames() {
		if strings.Contains(frame.Get("content").Str, "no access for you") {
			live = append(live, frame.Get("kind").Str+" "+frame.Get("id").Str)
		}
	}
	s.wantCount("error", 1)
	var stored []string
	harness.Eventually(t, "the error in the history", func() bool {
		stored = values(where(s.History(t, s.Session), "kind", "error"), "id")
		return len(stored) > 0
	})
	// The browser shows a live row and a stored one as one when their ids agree.
	if len(stored) != 1 || !slices.Equal(live, []string{"error " + stored[0]}) {
		t.Errorf("live %q, stored %q", live, stored)
	}
}

func TestAClaudeThatCannotStartSaysWhyOnce(t *testing.T) {
	s := newScene(t)
	s.Options["cwd"] = s.Home.Path("no such folder")
	s.Send("hello")
	s.waitComplete("failed")
	s.wantCount("error", 1)
	if got := values(s.Frames(), "returned.text"); !slices.Equal(got, []string{"hello"}) {
		t.Errorf("returned %q", got)
	}
}

func TestATabThatReconnectsInALaterRunMissesNothing(t *testing.T) {
	s := newScene(t)
	long := s.Turn(s.script("first", mockapi.Answer(mockapi.Bash("echo 1")), mockapi.Answer(mockapi.Bash("echo 2")), mockapi.Say("Done.")))
	highest := long[len(long)-1].Get("seq").Int()

	build := s.job("build")
	s.Send(s.script("second", mockapi.Answer(mockapi.Text("Missed?"), mockapi.Bash(build.command()))))
	build.waitRunning()
	tab := s.ChatIn(t, s.Session)
	tab.Subscribe(int(highest))
	tab.WaitKind("chat_subscribed")
	build.finish()
	tab.WaitKind("complete")
	s.waitComplete("success")
	if got, want := values(tab.Frames(), "seq"), values(s.Frames()[len(long):], "seq"); !slices.Equal(got, want) {
		t.Errorf("the tab got %v of %v", got, want)
	}
}

func TestAPermissionPromptWaitsForItsAnswer(t *testing.T) {
	s := hurried(t).scene(t)
	s.Options["toolsSettings"] = tools(nil, nil)
	s.Send(s.script("touch it", mockapi.Answer(mockapi.Bash("touch late"))))
	request := s.WaitKind("permission_request")

	s.app.Chat(t).Turn("time passes")
	s.SendFrame("chat.permission-response", map[string]any{"requestId": request.Get("requestId").Str, "allow": true})
	s.waitComplete("success")
	s.wantCount("permission_cancelled", 0)
	s.Home.Read(t, s.Home.Project+"/late")
}
