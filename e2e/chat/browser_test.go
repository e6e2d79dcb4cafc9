package chat

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const (
	pane            = ".chat-messages-pane"
	composerButtons = ".chat-composer-shell button"
	stopButton      = `.chat-composer-shell button[aria-label="Stop"]`

	// keepSockets lets a test see that the page follows its chat, and cut the connection.
	keepSockets = `window.sockets = [];
		window.WebSocket = class extends WebSocket {
			constructor(url) {
				super(window.offline ? url.replace("token=", "none=") : url);
				sockets.push(this);
				this.addEventListener("message", ({ data }) => (this.subscribed ||= data.includes('"chat_subscribed"')));
			}
		};`
)

type tab struct {
	*harness.Page
	t *testing.T
}

// open shows the scene's chat once its socket has subscribed.
func (s *scene) open(view harness.View) tab {
	page := tab{s.NewPage(s.t, view), s.t}
	page.OnLoad(keepSockets)
	page.Goto(s.URL + "/session/" + s.Session)
	page.waitConnected()
	s.t.Cleanup(func() {
		for _, problem := range page.Errors() {
			if strings.Contains(problem, "Failed to fetch") {
				continue // A reload or a shutdown cut a request off.
			}
			if strings.Contains(problem, "[kit]") || strings.Contains(problem, "Uncaught") {
				s.t.Error(problem)
			}
		}
	})
	return page
}

func (p tab) waitConnected() {
	p.WaitFor(harness.Composer)
	p.Wait("sockets.some((socket) => socket.readyState === WebSocket.OPEN && socket.subscribed)")
}

// goOffline cuts the page's connection. Until goOnline it has no token to open another with.
func (p tab) goOffline() {
	p.Eval("(window.offline = true, sockets.forEach((socket) => socket.close()))")
}

func (p tab) goOnline() {
	p.Eval("window.offline = false")
	p.waitConnected()
}

// wantOnceInOrder waits until the chat shows each text once, in this order.
func (p tab) wantOnceInOrder(texts ...string) {
	p.t.Helper()
	var shown string
	defer func() {
		if p.t.Failed() {
			p.t.Logf("want %q in:\n%s", texts, shown)
		}
	}()
	harness.Eventually(p.t, "the messages", func() bool {
		shown = strings.Join(p.Texts(pane+" .chat-message"), "\n")
		places := make([]int, len(texts))
		for i, text := range texts {
			if places[i] = strings.Index(shown, text); strings.Count(shown, text) != 1 {
				return false
			}
		}
		return slices.IsSorted(places)
	})
}

func (p tab) waitCount(selector string, want int) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("document.querySelectorAll(%q).length === %d", selector, want))
}

func (p tab) waitDraft(text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("document.querySelector(%q).value === %q", harness.Composer, text))
}

func (p tab) attachPicture() {
	p.Eval(fmt.Sprintf(`(() => {
		const clipboardData = new DataTransfer();
		clipboardData.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], "pixel.png", { type: "image/png" }));
		document.querySelector(%q).dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
	})()`, base64.StdEncoding.EncodeToString(onePixel()), harness.Composer))
	p.WaitFor(".chat-composer-shell img")
}

func TestSteeringInTheBrowser(t *testing.T) {
	s := newScene(t)
	page := s.open(harness.Desktop)
	build, reply := s.job("build"), mockapi.NewGate()
	prompt := s.script("Build the project", mockapi.Answer(mockapi.Text("Building now."), mockapi.Bash(build.command())))
	second := s.script("And keep it short", mockapi.Answer(mockapi.Text("Changed course."), mockapi.Hold(reply)))
	page.Send(prompt)
	page.ClickText("button", "Allow once")
	build.waitRunning()
	page.Send("Use tabs")
	page.waitCount(".kit-steer-pending", 1)
	page.attachPicture()
	page.Send(second)
	page.waitCount(".kit-steer-pending", 2)
	page.wantOnceInOrder(prompt, "Building now.", "Use tabs", second)
	page.Screenshot("steer-pending")

	page.Reload()
	page.waitCount(".kit-steer-pending", 2)
	build.finish()
	page.waitCount(".kit-steer-taken", 2)
	page.waitCount(".kit-steer-pending", 0)

	// Two that come too late run together as the next turn.
	reply.Wait(t)
	late := s.script("Late two", mockapi.Say("Caught up."))
	page.Send("Late one")
	page.waitCount(".kit-steer-pending", 1)
	page.Send(late)
	page.waitCount(".kit-steer-pending", 2)
	reply.Release()
	all := []string{prompt, "Building now.", "Use tabs", second, "Changed course.", "Late one", late, "Caught up."}
	page.wantOnceInOrder(all...)
	page.waitCount(stopButton, 0)
	s.wantHistory(prompt, "Building now.", "Use tabs", second, "Changed course.", "Late one\n"+late, "Caught up.")
	page.wantOnceInOrder(all...)
	page.Screenshot("steer-taken")
	page.Reload()
	page.wantOnceInOrder(all...)
	page.waitCount(".kit-steer-taken", 2)
	page.WaitFor(".kit-steer img")
}

func TestStopGivesSteersBackToTheComposer(t *testing.T) {
	s := newScene(t)
	page := s.open(harness.PhoneDark)
	build := s.job("build")
	page.Send(s.script("Build the project", build.inForeground()))
	page.ClickText("button", "Allow once")
	build.waitRunning()
	page.Send("First thought")
	page.waitCount(".kit-steer-pending", 1)
	page.attachPicture()
	page.Send("Second thought")
	page.waitCount(".kit-steer-pending", 2)
	page.Screenshot("steer-phone")
	page.Click(stopButton)
	page.waitDraft("First thought\n\nSecond thought")
	page.WaitFor(".chat-composer-shell img")
	page.waitCount(".kit-steer", 0)
	page.WaitText(".kit-row-warn", "Stopped before Claude finished")
	page.waitCount(".kit-row-warn", 3)
	page.waitCount(".chat-message.user", 1)
	page.Screenshot("steer-returned")
}

func TestOneTabCanTurnSteeringOff(t *testing.T) {
	s := newScene(t)
	s.startTool()
	page := s.open(harness.Desktop)
	page.WaitFor(stopButton)
	page.Type(harness.Composer, "Hold")
	page.WaitFor(`button[aria-label="Steer this turn"]`)
	page.Eval("window.__cloudcliSteer = false")
	page.Send(" this")
	page.WaitText(".chat-composer-shell", "Will send when this finishes")
	page.Click(`button[aria-label="Delete queued message"]`)
	if steers := where(s.Frames(), "kit.type", "steer"); len(steers) > 0 {
		t.Errorf("it steered: %v", steers)
	}
}

func TestWaitingInTheBrowser(t *testing.T) {
	s := newScene(t)
	s.SaveTools(t)
	page := s.open(harness.Desktop)
	suite, lint, reply := s.job("suite"), s.job("lint"), mockapi.NewGate()
	const markup = "run <img src=x> **the** suite"
	limited := mockapi.Tool("Bash", map[string]any{
		"command": suite.command(), "description": markup, "run_in_background": true, "timeout": 600_000,
	})
	s.Subscribe(0)
	s.Send(s.script("Run the suite", mockapi.Answer(limited), mockapi.Answer(mockapi.Hold(reply), mockapi.Text("Started."))))
	reply.Wait(t)
	page.Reload()
	page.WaitText(".kit-row-live", "Running in the background · "+markup)
	reply.Release()
	page.WaitText(".kit-row-live", "Waiting on 1 background task · up to")
	page.waitCount(stopButton, 0)

	page.Reload()
	page.WaitText(".kit-row-clock", "left")
	page.WaitFor(".kit-row-bar")
	page.Wait(`((now) => now !== (window.firstTime ??= now))(document.querySelector(".kit-row-clock").textContent)`)
	page.Click(".kit-row-details summary")
	page.WaitText(".kit-row-body", "local_bash · "+markup)
	page.Screenshot("wait")

	s.Send(s.script("Lint too", mockapi.Answer(lint.inBackground("lint")), mockapi.Say("Linting."), mockapi.Say("The suite passed.")))
	page.WaitText(".kit-row-live", "Waiting on 2 background tasks")
	suite.finish()
	page.wantOnceInOrder("Continued in the same process", "Linting.", "reported back after", "The suite passed.", "Waiting on 1")
	page.waitCount(".kit-row-clock", 1)
	page.waitCount(".kit-row-bar", 0)
	page.Screenshot("wait-reported")

	page.Click(".kit-row-action")
	page.WaitText(".kit-row", "Stopped 1 background task")
	page.waitCount(".kit-row-clock", 0)
	lint.waitGone()
}

func TestATabThatShowsAnIdleChatFollowsATurnFromElsewhere(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"] = tools(nil, nil)
	hello := s.script("Hello there", mockapi.Say("Hi."))
	s.Turn(hello)
	s.Home.WaitGone(t, claudeFlag)
	page := s.open(harness.PhoneDark)
	page.wantOnceInOrder(hello, "Hi.")

	prompt := s.script("Run the suite", mockapi.Answer(s.job("suite").inBackground("run the suite")), mockapi.Say("Started."))
	s.Send(prompt)
	page.wantOnceInOrder("Hi.", prompt)
	page.ClickText("button", "Allow once")
	page.waitCount(stopButton, 0)
	page.wantOnceInOrder("Hi.", prompt, "Started.", "Waiting on 1 background task")
	page.Screenshot("second-tab")
}

func TestStreamingInTheBrowser(t *testing.T) {
	s := newScene(t)
	page := s.open(harness.Desktop)
	long := strings.Repeat("A paragraph.\n\n", 40)
	offline, more, last := mockapi.NewGate(), mockapi.NewGate(), mockapi.NewGate()
	page.Send(s.script("Fail first", mockapi.Fail(403, "permission_error", "no access for you")))
	page.WaitText(".chat-message.error", "no access for you")
	page.waitCount(stopButton, 0)

	// Another chat streams to the same socket meanwhile.
	other := s.app.scene(t)
	noise := other.script("Elsewhere", mockapi.Answer(mockapi.Text("Noise "), mockapi.Hold(last), mockapi.Text("more noise")))
	page.Send(s.script("Write", mockapi.Answer(
		mockapi.Text("Alpha, "), mockapi.Hold(offline), mockapi.Text("beta, "+long),
		mockapi.Hold(more), mockapi.Text("Another.\n\nNearly "), mockapi.Hold(last), mockapi.Text("gamma."))))
	page.WaitText(pane, "Alpha,")
	page.Eval(fmt.Sprintf(`sockets.at(-1).send(JSON.stringify({type: "chat.send", sessionId: %q, content: %q}))`, other.Session, noise))
	other.api.WaitStep(t, noise, 0)

	page.goOffline()
	offline.Release()
	page.goOnline()
	page.WaitText(pane, "Alpha, beta,")
	page.wantOnceInOrder("Alpha,", "beta,")
	page.Wait(`((p) => p.scrollTop > 0 && p.scrollHeight - p.scrollTop - p.clientHeight < 50)(document.querySelector("` + pane + `"))`)
	page.Screenshot("streaming")
	more.Release()
	page.WaitText(pane, "Nearly")
	page.wantOnceInOrder("Alpha,", "Another.", "Nearly")
	page.waitCount(".chat-message.assistant .prose > *", 42)
	last.Release()
	page.waitCount(stopButton, 0)
	page.wantOnceInOrder("no access for you", "Alpha, beta,", "gamma.")
	if shown := page.Texts(pane)[0]; strings.Contains(shown, "Noise") {
		t.Errorf("another chat's text is in this one:\n%s", shown)
	}
}
