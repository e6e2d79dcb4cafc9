package chat

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// offered lists the messages that a tab which opens the chat now is given back.
func (s *scene) offered() []string {
	visitor := s.ChatIn(s.t, s.Session)
	defer visitor.Close()
	visitor.Subscribe(0)
	catchUp(visitor)
	return values(visitor.Frames(), "returned.text")
}

// waitRestored returns once a tab has stored what came back in its draft, and has told the server so.
func (s *scene) waitRestored() {
	s.t.Helper()
	harness.Eventually(s.t, "the server to let go of the messages", func() bool { return len(s.offered()) == 0 })
}

// waitStoredDraft returns once the server has this draft for the chat. A page that loads takes it from there.
func (s *scene) waitStoredDraft(text string) {
	s.t.Helper()
	harness.Eventually(s.t, "the draft "+text, func() bool {
		return s.Get(s.t, "/api/user/drafts").Get(`drafts.#(scope=="`+s.Session+`").text`).Str == text
	})
}

func (s *scene) keptFiles() []string {
	files, _ := filepath.Glob(s.Home.Path(".local/share/cloudcli/unsent/*/*/*"))
	return files
}

// restart starts the server again, once it has ended, and connects the scene to it.
func (s *scene) restart() {
	s.t.Helper()
	s.Server.Wait(s.t)
	s.app = start(s.t, s.Home, s.api)
	s.Chat = s.ChatIn(s.t, s.Session)
}

func TestAMessageThatComesBackWithNoTabOpenWaitsForOne(t *testing.T) {
	s := newScene(t)
	s.startTool()
	s.steerAtTheLastInstant()
	s.Send("Use tabs")
	s.waitQueued("Use tabs")
	s.Close()
	s.signal(syscall.SIGKILL)
	harness.Eventually(t, "the run to end", func() bool { return !s.busy() })

	page := s.open(harness.Desktop)
	page.waitDraft("Use tabs")
	page.wantOnceInOrder("build it", "Not sent: Claude Code ended")
	page.Screenshot("returned-later")
	s.waitRestored()
	s.waitStoredDraft("Use tabs")
	page.Reload()
	page.wantOnceInOrder("build it")
	page.waitDraft("Use tabs")
}

func TestAMessageSentWithNoConnectionStaysInTheComposer(t *testing.T) {
	s := newScene(t)
	s.startTool()
	s.wantHistory(s.script("build it"))
	page := s.open(harness.Phone)
	page.wantOnceInOrder("build it")
	page.WaitFor(stopButton)
	page.goOffline()
	page.Send("Use tabs")
	page.WaitText(".kit-row-warn", "no connection")
	page.waitDraft("Use tabs")
	page.waitCount(".chat-message.user", 1)
	page.Screenshot("returned-offline")
}

func TestOnAConnectionThatOnlyLooksOpenWhatDidNotArriveComesBack(t *testing.T) {
	s := newScene(t)
	s.startTool()
	page := s.open(harness.Desktop)
	page.WaitFor(stopButton)
	page.Eval("sockets.at(-1).onmessage = null")
	page.Send("This arrives")
	s.waitSteer("pending")
	page.Eval("sockets.at(-1).send = function (frame) { frame.includes('This does not') ? window.swallowed = frame : WebSocket.prototype.send.call(this, frame) }")
	page.Send("This does not")
	page.waitDraft("")
	swallowed := page.Eval("swallowed").Str
	s.waitStoredDraft("")

	page.Reload()
	page.waitDraft("This does not")
	page.wantOnceInOrder("This arrives", "Not sent: the connection was lost")
	page.Eval(fmt.Sprintf("sockets.at(-1).send(%q)", swallowed))
	page.Send(", I said")
	if text := s.waitSteer("pending").Get("content").Str; !strings.Contains(text, "I said") {
		t.Errorf("%q was sent after it had come back", text)
	}
}

func TestAMessageThatAHookBlocksComesBackWithTheReason(t *testing.T) {
	s := newScene(t)
	s.SaveTools(t)
	const hook = `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"if grep -q hunter; then printf 'no %s' secrets >&2; exit 2; fi"}]}]}}`
	settings := s.Home.Write(t, s.Home.Project+"/.claude/settings.json", hook)
	t.Cleanup(func() { os.Remove(settings) })
	page := s.open(harness.Desktop)
	page.Send("the password is hunter2")
	page.WaitText(".chat-message.error", "no secrets")
	page.waitCount(stopButton, 0)
	page.Wait(`document.querySelector("` + harness.Composer + `").value === "the password is hunter2"`)
	page.Eval(`document.querySelector("` + harness.Composer + `").select()`)
	next := s.script("Never mind", mockapi.Say("Fine."))
	page.Send(next)
	s.wantHistory(next, "Fine.")
	page.wantOnceInOrder("no secrets", "Fine.")
	page.Screenshot("blocked-by-a-hook")
	page.Reload()
	page.wantOnceInOrder("no secrets", "hunter2", "Fine.")

	build := s.startTool()
	s.Send("it is hunter3")
	s.Send("Use tabs")
	s.waitQueued("Use tabs")
	page.waitCount(".kit-steer-pending", 2)
	build.finish()
	page.WaitText(".kit-steer-blocked", "hunter3")
	page.WaitText(".kit-steer-taken", "Use tabs")
	page.waitCount(".kit-steer", 2)
	page.Screenshot("steer-blocked")
}

func TestAMessageThatIsStoppedInsideAHookComesBack(t *testing.T) {
	s := newScene(t)
	check := s.job("check")
	hook := `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"` + check.command() + `"}]}]}}`
	settings := s.Home.Write(t, s.Home.Project+"/.claude/settings.json", hook)
	t.Cleanup(func() { os.Remove(settings) })
	s.Send("Never saved")
	check.waitRunning()
	s.Abort()
	s.waitRow("Never saved")
}

func TestAKilledServersWorkEndsAndItsMessagesComeBack(t *testing.T) {
	s := launch(t, nil).scene(t)
	build := s.startTool()
	lint := s.job("lint")
	taken := s.script("Lint too", lint.inForeground())
	s.Send(taken)
	s.waitQueued(taken)
	build.finish()
	lint.waitRunning()
	s.wantHistory(s.script("build it"), taken)
	page := s.open(harness.DesktopDark)
	page.WaitFor(stopButton)
	page.attachPicture()
	page.Send("Use tabs")
	page.waitCount(".kit-steer-pending", 1)

	s.Cmd.Process.Kill()
	if kept := s.keptFiles(); len(kept) != 3 {
		t.Errorf("kept %q, want the prompt and both steers", kept)
	}
	s.restart()
	s.Home.WaitGone(t, claudeFlag)
	lint.waitGone()
	page.waitDraft("Use tabs")
	page.WaitFor(".chat-composer-shell img")
	page.waitCount(".kit-steer-pending", 0)
	page.wantOnceInOrder("build it", taken, "Not sent: CloudCLI ended")
	page.Screenshot("returned-after-a-kill")
	s.waitRestored()
	s.waitStoredDraft("Use tabs")
	page.waitDraft("Use tabs")
	if left := s.keptFiles(); len(left) > 0 {
		t.Errorf("still kept: %q", left)
	}

	t.Run("with the page and steering off, a steer is still history and a wait can be stopped", func(t *testing.T) {
		s.Home.Env["CLOUDCLI_FRONTEND"], s.Home.Env["CLOUDCLI_STEER"] = "0", "0"
		s.Server.Stop()
		s := &scene{s.app, s.Chat, t}
		s.restart()
		suite := s.startWait(mockapi.Say("A report nobody wanted."))
		page := s.open(harness.Desktop)
		page.wantOnceInOrder("build it", taken, "Waiting on 1 background task. Send /stop")
		page.waitDraft("Use tabs")
		page.Eval(`document.querySelector("` + harness.Composer + `").select()`)
		page.Send("/stop ")
		page.WaitText(".chat-message", "Stopped 1 background task")
		page.waitCount(stopButton, 0)
		page.Screenshot("stop-with-upstreams-page")
		suite.waitGone()
	})
}

func TestSendingAgainDropsWhatCameBack(t *testing.T) {
	s := newScene(t)
	s.startTool()
	s.Send("Use tabs")
	s.waitSteer("pending")
	s.Abort()
	s.waitComplete("aborted")
	if got := s.offered(); !slices.Equal(got, []string{"Use tabs"}) {
		t.Errorf("offered %q", got)
	}
	s.Turn("Use spaces")
	if got := s.offered(); len(got) > 0 {
		t.Errorf("still offered %q", got)
	}
}

func TestADeletedProjectsWorkAndMessagesGoWithIt(t *testing.T) {
	s := newScene(t)
	folder := filepath.Dir(s.Home.Write(t, "doomed-"+s.Session+"/README", ""))
	s.Chat = s.ChatIn(t, s.NewSession(t, folder))
	build := s.startTool()
	s.Send("Use tabs")
	s.waitSteer("pending")
	s.wantHistory(s.script("build it"))
	transcript := s.transcript()

	project := s.Get(t, "/api/projects").Get(fmt.Sprintf("#(path==%q).projectId", folder)).Str
	if status, text := s.Do(t, "DELETE", "/api/projects/"+project+"?force=true", nil); status != 200 {
		t.Fatal(text)
	}
	build.waitGone()
	s.Home.WaitGone(t, claudeFlag)
	for _, file := range append(s.keptFiles(), transcript) {
		if text, _ := os.ReadFile(file); bytes.Contains(text, []byte(s.Session[:8])) {
			t.Errorf("%s is left: %s", file, text)
		}
	}
}

// catchUp returns once the server has read everything sent, and its answers have arrived.
func catchUp(chat *harness.Chat) {
	chat.SendFrame("ping", nil)
	chat.Wait("the answer to a ping", func(frame gjson.Result) bool { return frame.Get("code").Str == "UNKNOWN_MESSAGE_TYPE" })
}
