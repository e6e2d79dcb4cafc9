package chat

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const (
	sendButton  = `.chat-composer-shell button[aria-label="Send"]`
	commandMenu = "[role=listbox]"

	// noteSent lists the frames that the page sends.
	noteSent = `window.sent = [];
		WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
			apply: (send, socket, [data]) => (sent.push(JSON.parse(data)), send.call(socket, data)),
		})`
)

// wantSent checks how many frames of a type the page has sent since noteSent.
func (p tab) wantSent(frameType string, want int64, after string) {
	p.t.Helper()
	if got := p.Eval(fmt.Sprintf("sent.filter((frame) => frame.type === %q).length", frameType)).Int(); got != want {
		p.t.Fatalf("after %s the page has sent %d %s, want %d", after, got, frameType, want)
	}
}

func TestEscClosesOneThingAndOnlyThenStops(t *testing.T) {
	s := newScene(t)
	s.Home.Write(t, s.Home.Project+"/notes.txt", "some notes")
	build := s.job("build")
	page := s.open(harness.Desktop)
	page.Eval("eval(`" + noteSent + "`)")
	page.Send(s.script("build it", mockapi.Answer(mockapi.Text("See ./notes.txt first."), mockapi.Bash(build.command()))))
	page.ClickText("button", "Allow once")
	build.waitRunning()
	page.ClickText(".chat-message a", "notes.txt")
	page.WaitText(".cm-content", "some notes")

	for _, c := range []struct {
		name, shown string
		open        func()
	}{
		{"the token dialog", "[role=dialog]", func() { page.Click(`[aria-label="Show token usage"]`) }},
		{"the palette", "[role=dialog]", func() { page.Press("k", chromedp.ModifierCtrl) }},
		{"the mode menu", "[role=menu]", func() { page.Click(modeButton) }},
		{"the command menu", commandMenu, func() { page.Type(harness.Composer, "/") }},
		{"the editor's search", ".cm-search", func() { page.Click(".cm-content"); page.Press("f", chromedp.ModifierCtrl) }},
		{"the editor", ".cm-content", func() {}},
	} {
		c.open()
		page.WaitFor(c.shown)
		page.waitCount(".cm-content", 1)
		page.Press(kb.Escape)
		page.waitCount(c.shown, 0)
		page.wantSent("chat.abort", 0, c.name)
	}

	page.Click(`[aria-label="Select copy format"]`)
	page.WaitText("button", "Copy as text")
	page.Press(kb.Escape)
	page.wantSent("chat.abort", 0, "Esc over a menu with no role")

	page.ClickText("[role=tab]", "Files")
	page.Press(kb.Escape)
	page.wantSent("chat.abort", 0, "Esc in another tab")
	page.ClickText("[role=tab]", "Chat")
	page.ClickText("button", "Settings")
	page.WaitText("button", "Permissions")
	page.Press(kb.Escape)
	page.wantSent("chat.abort", 0, "Esc in Settings")

	page.Reload()
	page.WaitFor(stopButton)
	page.Press(kb.Escape)
	build.waitGone()
}

func TestADoubleClickOnSendStartsOneChatAndStopsNothing(t *testing.T) {
	s := newScene(t)
	s.Turn("hello")
	page := s.open(harness.Desktop)
	page.Eval("eval(`" + noteSent + "`)")
	newChat := func(name string) (prompt string, gate *mockapi.Gate) {
		gate = mockapi.NewGate()
		prompt = s.script(name, mockapi.Answer(mockapi.Hold(gate), mockapi.Text("Answered "+name)))
		page.ClickText("button", "Projects")
		page.ClickText("button", "New Session")
		page.WaitText("p", "Ready to use Claude")
		page.Type(harness.Composer, prompt)
		return prompt, gate
	}

	_, gate := newChat("at once")
	page.Eval(fmt.Sprintf("[1, 2].forEach(() => document.querySelector(%q).click())", sendButton))
	gate.Release()
	page.WaitText(".chat-message", "Answered at once")
	page.wantSent("chat.send", 1, "two clicks")

	_, gate = newChat("slowly")
	page.DoubleClick(sendButton, func() { page.WaitFor(stopButton) })
	page.wantSent("chat.abort", 0, "a double click")
	gate.Release()
	page.WaitText(".chat-message", "Answered slowly")
}

func TestACommandTypedInFullIsSentAsTyped(t *testing.T) {
	s := newScene(t)
	suite := s.startWait()
	page := s.open(harness.Desktop)
	page.Type(harness.Composer, "/")
	page.WaitText(commandMenu, "/compact")
	page.Type(harness.Composer, "stop")
	page.WaitText(commandMenu, "/update-config")
	page.Wait(fmt.Sprintf(`!document.querySelector(%q).innerText.includes("/compact")`, commandMenu))
	page.Press(kb.Enter, chromedp.ModifierCtrl)
	suite.waitGone()
	page.waitCount(stopButton, 0)

	for key, want := range map[string]string{kb.Enter: "fix GET /me\n", kb.Tab: "fix GET /memory "} {
		page.Type(harness.Composer, "fix GET /me")
		page.WaitText(commandMenu, "/memory")
		page.Press(key)
		page.waitDraft(want)
		page.Press("a", chromedp.ModifierCtrl)
	}
	page.Type(harness.Composer, "/compa")
	page.Press(kb.Tab)
	page.waitDraft("/compact ")
	page.Press("a", chromedp.ModifierCtrl)
	page.Send("/clear")
	page.WaitText(".chat-message", "Context cleared")
	page.waitCount("[role=dialog]", 0)
}

func TestAnEditThatIsStoppedComesBackAsAnEdit(t *testing.T) {
	s := newScene(t)
	first, second := s.script("first", mockapi.Say("One.")), s.script("second", mockapi.Say("Two."))
	s.Turn(first)
	s.Turn(second)
	s.Home.WaitGone(t, claudeFlag)
	s.wantHistory(first, "One.", second, "Two.")
	page, other := s.open(harness.Desktop), s.open(harness.Desktop)
	other.wantOnceInOrder(first, "One.", second, "Two.")

	// A hook that waits keeps the new process from taking the edit.
	start := s.job("start")
	settings := s.Home.Write(t, s.Home.Project+"/.claude/settings.local.json",
		fmt.Sprintf(`{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":%q}]}]}}`, start.command()))
	defer syscall.Unlink(settings)
	page.Click(`button[title="Edit and resend"]`)
	page.waitDraft(second)
	edited := s.script("instead", mockapi.Say("Replaced."))
	page.Press("a", chromedp.ModifierCtrl)
	page.Send(edited)
	start.waitRunning()
	page.Wait(`!document.body.innerText.includes("Two.")`)
	page.Click(stopButton)

	page.waitDraft(edited)
	page.WaitText(".chat-composer-shell", "Replacing an earlier message")
	page.wantOnceInOrder(first, "One.", second, "Two.")
	other.wantOnceInOrder(first, "One.", second, "Two.")
	start.finish()
	page.Click(sendButton)
	page.WaitText(".chat-message", "Replaced.")
	if r := s.api.WaitStep(t, edited, 0); r.Contains("Two.") || !r.Contains("One.") || strings.Contains(strings.Join(page.Texts(pane), ""), "Two.") {
		t.Error("the edit did not replace the turn")
	}
}
