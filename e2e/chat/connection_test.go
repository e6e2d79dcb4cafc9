package chat

import (
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const banner = ".kit-connection"

// A line carries a page's connections to the server, and can lose its websockets as sleep does: with no word to either end.
type line struct {
	era  atomic.Int32 // a socket of an earlier one carries nothing
	down atomic.Bool  // new sockets are refused
}

// openOverLine shows the scene's chat through a line.
func (s *scene) openOverLine(view harness.View) (tab, *line) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { listener.Close() })
	l := &line{}
	go func() {
		for {
			page, err := listener.Accept()
			if err != nil {
				return
			}
			go l.carry(page, strings.TrimPrefix(s.URL, "http://"))
		}
	}()
	through := *s.Server
	through.URL = "http://" + listener.Addr().String()
	return (&scene{app{&through, s.api}, s.Chat, s.t}).open(view), l
}

func (l *line) carry(page net.Conn, address string) {
	defer page.Close()
	start := make([]byte, len("GET /ws?"))
	if _, err := io.ReadFull(page, start); err != nil {
		return
	}
	isSocket, era := string(start) == "GET /ws?", l.era.Load()
	if isSocket && l.down.Load() {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	server.Write(start)
	var both sync.WaitGroup
	for _, ends := range [][2]net.Conn{{page, server}, {server, page}} {
		both.Go(func() {
			defer ends[1].Close()
			for data := make([]byte, 64<<10); ; {
				n, err := ends[0].Read(data)
				if !isSocket || era == l.era.Load() {
					ends[1].Write(data[:n])
				}
				if err != nil {
					return
				}
			}
		})
	}
	both.Wait()
}

func (l *line) die()     { l.down.Store(true); l.era.Add(1) }
func (l *line) recover() { l.down.Store(false) }

func (p tab) wake() { p.Eval(`document.dispatchEvent(new Event("visibilitychange"))`) }

func TestASocketThatDiesUnseenIsReplacedAndTheReplyShowsOnce(t *testing.T) {
	s := newScene(t)
	s.SaveTools(t)
	page, line := s.openOverLine(harness.Desktop)
	gate := mockapi.NewGate()
	page.Send(s.script("Write", mockapi.Answer(mockapi.Text("Alpha, "), mockapi.Hold(gate), mockapi.Text("omega."))))
	page.WaitText(pane, "Alpha,")
	s.Subscribe(0)
	s.WaitKind("chat_subscribed")
	line.die()
	died := time.Now()
	gate.Release()
	s.waitComplete("success")
	// The tab comes back in the middle of a later turn.
	build := s.startTool()

	page.WaitText(banner, "No connection")
	t.Logf("noticed after %v", time.Since(died))
	line.recover()
	page.waitCount(banner, 0)
	page.WaitText(pane, "omega.")
	page.wantOnceInOrder("Write", "Alpha,", "omega.", "build it")
	build.finish()
	page.wantOnceInOrder("Alpha,", "omega.", "build it", "Built.")

	line.era.Add(1)
	page.Eval("window.dead = sockets.at(-1)")
	page.wake()
	woke := time.Now()
	page.Wait("sockets.at(-1) !== dead && sockets.at(-1).subscribed")
	t.Logf("replaced %v after waking", time.Since(woke))

	// A Stop that goes into a dead socket outlasts a reload.
	lint := s.job("lint")
	page.Send(s.script("Lint", lint.inForeground()))
	lint.waitRunning()
	line.era.Add(1)
	page.Click(stopButton)
	page.Reload()
	lint.waitGone()
	page.wantOnceInOrder("Built.", "Lint", "Stopped before Claude finished")
}

func TestAnAnswerThatDoesNotArriveLeavesItsPromptAndAStopArrivesLate(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"] = tools(nil, nil)
	build := s.job("build")
	s.Send(s.script("touch it", mockapi.Answer(mockapi.Bash("touch begun; "+build.command()))))
	s.WaitKind("permission_request")
	page, line := s.openOverLine(harness.Phone)
	page.WaitText("button", "Allow once")

	line.die()
	page.ClickText("button", "Allow once")
	page.wake()
	page.WaitText(banner, "Your answer did not arrive")
	page.WaitText("button", "Allow once")
	page.Screenshot("offline-answer")
	line.recover()
	page.waitCount(banner, 0)
	if build.running() {
		t.Fatal("the answer was given behind the user's back")
	}
	page.ClickText("button", "Allow once")
	build.waitRunning()
	page.waitCount("[data-slot=confirmation-actions]", 0)

	page.SetView(harness.DesktopDark)
	page.goOffline()
	page.Click(stopButton)
	page.WaitText(banner, "Stop will be sent")
	page.Screenshot("offline-stop")
	page.goOnline()
	s.waitComplete("aborted")
	build.waitGone()
	page.wantOnceInOrder("touch it", "Stopped before Claude finished")
	page.waitCount(stopButton, 0)
	page.Wait(`sessionStorage.getItem("kit-stops") === "{}"`)
}

func TestALateStopSparesATurnThatWasSentAfterIt(t *testing.T) {
	s := newScene(t)
	s.SendFrame("chat.abort", map[string]any{"waitedMs": 0})
	build := s.startTool()
	s.SendFrame("chat.abort", map[string]any{"waitedMs": 600_000})
	s.Subscribe(0)
	s.WaitKind("chat_subscribed")
	build.finish()
	s.waitComplete("success")
	s.wantCount("protocol_error", 0)
}

func TestRetriesAreShownWhileTheyLast(t *testing.T) {
	home, api := harness.NewCloudCLIHome(t)
	home.Env["CLAUDE_CODE_MAX_RETRIES"] = "10"
	s := start(t, home, api).scene(t)
	prompt, third := s.script("Try"), mockapi.NewGate()
	api.ScriptFunc(prompt, func(mockapi.Request) mockapi.Reply {
		if len(api.Requests(prompt)) <= 2 {
			return mockapi.Fail(529, "overloaded_error", "Overloaded")
		}
		return mockapi.Answer(mockapi.Hold(third), mockapi.Text("At last."))
	})
	page := s.open(harness.Phone)
	page.Send(prompt)
	const retry = "The model's API is overloaded (529). Trying again: 2 of 10"
	page.WaitText(".kit-row", retry)
	page.waitCount(".kit-row", 1)
	page.Reload()
	page.WaitText(".kit-row", retry)
	page.waitCount(".kit-row", 1)
	page.Screenshot("retrying")
	third.Release()
	page.WaitText(pane, "At last.")
	page.waitCount(".kit-row", 0)

	t.Run("and a reply that a killed server cut off says so", func(t *testing.T) {
		page := tab{page.Page, t}
		s.startReply(page, "Fourth")
		s.Cmd.Process.Kill()
		page.WaitText(banner, "No connection")
		s.restart()
		page.wantOnceInOrder("At last.", "Fourth", cutOff)
	})
}

const cutOff = "Cut off: Claude Code ended"

// startReply leaves the chat in the middle of a reply: the name in capitals.
func (s *scene) startReply(page tab, name string) {
	page.waitCount(stopButton, 0)
	page.Send(s.script(name, mockapi.Answer(mockapi.Text(strings.ToUpper(name)), mockapi.Hold(mockapi.NewGate()))))
	page.WaitText(pane, strings.ToUpper(name))
	harness.Eventually(s.t, "the saved message", func() bool { return len(where(s.History(s.t, s.Session), "content", s.script(name))) > 0 })
}

func TestAReplyThatIsCutOffSaysSoLiveAndAfterAReload(t *testing.T) {
	s := newScene(t)
	page := s.open(harness.Desktop)
	const stopped = "Stopped before Claude finished"
	s.startReply(page, "First")
	if shown := page.Texts(".kit-row"); len(shown) > 0 || len(where(s.History(t, s.Session), "kit.type", "warning")) > 0 {
		t.Errorf("a running turn is marked: %q", shown)
	}
	page.Click(stopButton)
	page.wantOnceInOrder("First", "FIRST", stopped)
	s.Home.WaitGone(t, claudeFlag)

	s.startReply(page, "Second")
	s.signal(syscall.SIGTERM)
	page.wantOnceInOrder("FIRST", stopped, "Second", "SECOND", "the session was taken over", cutOff)
	page.waitCount(stopButton, 0)
	page.waitCount(".chat-message.error", 0)
	page.Screenshot("cut-off")
	page.Reload()
	page.wantOnceInOrder("First", "FIRST", stopped, "Second", cutOff)

	page.Send(s.script("Third", mockapi.Say("THIRD")))
	page.wantOnceInOrder("FIRST", stopped, "Second", cutOff, "Third", "THIRD")
	page.Reload()
	page.wantOnceInOrder("FIRST", stopped, "Second", cutOff, "Third", "THIRD")
}
