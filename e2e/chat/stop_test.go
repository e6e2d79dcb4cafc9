package chat

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestStopEndsAFrozenChildAndItsTool(t *testing.T) {
	s := newScene(t)
	build := s.startTool()
	s.steerAtTheLastInstant()
	s.signal(syscall.SIGSTOP)
	s.Send("never read")
	s.waitSteer("pending")

	pressed := time.Now()
	s.Abort()
	s.waitComplete("aborted")
	// The server's own timestamp leaves this test's polling out of the figure.
	if took := where(s.Frames(), "kind", "complete")[0].Get("timestamp").Time().Sub(pressed); took > 3*time.Second {
		t.Errorf("Stop took %v", took)
	}
	s.waitSteer("taken")
	s.waitRow("never read")
	s.Home.WaitGone(t, claudeFlag)
	build.waitGone()

	s.Send(s.script("again", mockapi.Say("Still here.")))
	s.WaitText("Still here.")
	s.waitComplete("success")
	s.wantCount("error", 0)
	s.wantCount("complete", 2)
	if got := values(s.Frames(), "returned.text"); !slices.Equal(got, []string{"never read"}) {
		t.Errorf("returned %q", got)
	}
}

// transcript is the file that holds the scene's prompts, once the CLI has written one.
func (s *scene) transcript() string { s.t.Helper(); return s.transcriptWith("") }

// transcriptWith waits for the one that holds text too. After /clear a scene has two.
func (s *scene) transcriptWith(text string) (file string) {
	s.t.Helper()
	harness.Eventually(s.t, "the transcript with "+text, func() bool {
		files, _ := filepath.Glob(s.Home.Path(".claude", "projects", "*", "*.jsonl"))
		for _, file = range files {
			if rows := s.Home.Read(s.t, file); strings.Contains(rows, "("+s.Session[:8]+")") && strings.Contains(rows, text) {
				return true
			}
		}
		return false
	})
	return file
}

// waitQueued returns once the CLI has a steer, which is later than the chat shows it as pending.
func (s *scene) waitQueued(text string) { s.t.Helper(); s.transcriptWith(text) }

// steerAtTheLastInstant stands for a steer that the CLI writes down between its last frame and its end.
func (s *scene) steerAtTheLastInstant() {
	s.t.Helper()
	const text = "taken at the last instant"
	s.Send(text)
	pending := s.Wait("the steer", func(frame gjson.Result) bool { return frame.Get("content").Str == text })
	file, err := os.OpenFile(s.transcriptWith(text), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		defer file.Close()
		_, err = fmt.Fprintf(file, `{"parentUuid":null,"attachment":{"source_uuid":%q}}`+"\n", pending.Get("replaces").Str)
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

func TestStopStraightAfterSendRunsNoTool(t *testing.T) {
	s := newScene(t)
	made := s.Home.Project + "/made-" + s.Session
	prompt := s.script("make a file", mockapi.Answer(mockapi.Bash("touch '"+made+"'")))
	s.Send(prompt)
	s.Abort()
	s.waitComplete("aborted")

	// The next turn gives a lost Stop ample time to show.
	s.Turn(s.script("hello", mockapi.Say("Hello.")))
	s.Home.WaitGone(t, claudeFlag)
	if _, err := os.Stat(made); err == nil || len(s.api.Requests(prompt)) > 0 {
		t.Error("the stopped message ran")
	}
	if got := values(s.Frames(), "returned.text"); !slices.Equal(got, []string{prompt}) {
		t.Errorf("returned %q", got)
	}
}

func TestStopReturnsSteersThatWereNotTaken(t *testing.T) {
	s := newScene(t)
	build := s.startTool()
	first, second := s.script("first thought"), s.script("second thought")
	s.Send(first)
	s.Send(second)
	s.waitSteer("pending")
	s.waitSteer("pending")
	s.Abort()
	s.waitComplete("aborted")
	build.waitGone()
	if got := values(s.Frames(), "returned.text"); !slices.Equal(got, []string{first, second}) {
		t.Errorf("returned %q", got)
	}

	next := s.script("carry on")
	s.Turn(next)
	if request := s.api.WaitStep(t, next, 0); request.Contains(first) || request.Contains(second) {
		t.Error("a cancelled steer reached the model")
	}
	s.wantCount("error", 0)
}

func TestStopEndsABackgroundWait(t *testing.T) {
	s := newScene(t)
	suite := s.startWait(mockapi.Say("A report nobody wanted."))
	s.Abort()
	s.waitRow("Stopped 1 background task")
	s.waitComplete("aborted")
	suite.waitGone()
	s.Home.WaitGone(t, claudeFlag)
	s.wantCount("protocol_error", 0)

	s.Send(s.script("next", mockapi.Say("The real answer.")))
	s.WaitText("The real answer.")
	s.waitComplete("success")
	s.wantCount("complete", 3)
}

func TestStopTakesBackAPermissionPrompt(t *testing.T) {
	for name, freeze := range map[string]bool{"healthy": false, "frozen": true} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.Options["toolsSettings"] = tools(nil, nil)
			s.Send(s.script("touch it", mockapi.Answer(mockapi.Bash("touch never"))))
			s.WaitKind("permission_request")
			if freeze {
				s.signal(syscall.SIGSTOP)
			}
			s.Abort()
			s.waitComplete("aborted")
			s.Home.WaitGone(t, claudeFlag)
			s.Turn(s.script("hello"))
			s.Subscribe(0)
			if pending := s.WaitKind("chat_subscribed").Get("pendingPermissions").Array(); len(pending) > 0 {
				t.Errorf("still pending: %v", pending)
			}
		})
	}
}

func TestAKilledChildIsReportedAndItsTasksGo(t *testing.T) {
	s := newScene(t)
	daemon := s.job("daemon")
	// A subshell keeps the command line of the CLI's own shell.
	s.Turn(s.script("start a daemon", mockapi.Answer(
		s.job("other").inBackground("keep the process"), mockapi.Bash("(sh -c '"+daemon.command()+"'; true) >/dev/null 2>&1 &"))))
	daemon.waitRunning()
	suite := s.startWait()
	s.signal(syscall.SIGKILL)
	s.waitRow("never reported back")
	suite.waitGone()
	if !daemon.running() {
		t.Error("a detached daemon was killed too")
	}
	daemon.finish()

	// The next process opens with an empty result about the lost task.
	s.Send(s.script("what happened", mockapi.Say("It was lost.")))
	next := s.Wait("the answer", func(frame gjson.Result) bool {
		return frame.Get("kind").Str == "complete" || frame.Get("kind").Str == "text"
	})
	if next.Get("content").Str != "It was lost." {
		t.Errorf("before the answer came %s", next.Raw)
	}
	s.waitComplete("success")
}

func TestAMessageThatAKilledChildNeverSavedComesBack(t *testing.T) {
	s := newScene(t)
	gate := mockapi.NewGate()
	prompt := s.script("think", mockapi.Answer(mockapi.Hold(gate)))
	s.Send(prompt)
	gate.Wait(t)
	// Removing the transcript stands for a kill in the moment before it is written.
	transcript := s.transcript()
	s.signal(syscall.SIGSTOP)
	os.Remove(transcript)
	s.signal(syscall.SIGKILL)
	if text := s.waitRow("Not saved").Get("kit.text").Str; text != prompt {
		t.Errorf("returned %q", text)
	}
	s.waitComplete("failed")
	s.Send(s.script("again"))
	s.waitComplete("success")
}

func TestAChildThatDiesWhileItsSettingsChangeIsGivenAsTheCause(t *testing.T) {
	s := newScene(t)
	s.startWait()
	s.signal(syscall.SIGSTOP)
	s.choose(map[string]any{"mode": "plan"})
	s.Send("never read")
	harness.Eventually(t, "the message's run", s.busy)
	s.signal(syscall.SIGKILL)
	if reason := s.waitRow("never read").Get("kit.reason").Str; reason != "Not sent: Claude Code ended before it took the message" {
		t.Errorf("the reason is %q", reason)
	}
	s.waitComplete("failed")
}

func TestAChildThatDiesDuringStopLeavesNoTask(t *testing.T) {
	s := newScene(t)
	suite := s.startWait()
	pid := s.claude()
	s.signal(syscall.SIGSTOP)
	s.Abort()
	s.waitRow("Stopped 1 background task")
	syscall.Kill(pid, syscall.SIGKILL)
	s.waitComplete("aborted")
	suite.waitGone()
}
