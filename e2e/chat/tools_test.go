package chat

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestARememberedCommandAllowsNoOtherBehindIt(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"] = tools(nil, nil)
	file := func(name string) string { return s.Home.Project + "/" + name + "-" + s.Session }
	touch := func(name, rest string) mockapi.Reply {
		return mockapi.Answer(mockapi.Bash("touch " + file(name) + rest))
	}
	remember := func() {
		request := s.WaitKind("permission_request").Get("requestId").Str
		s.SendFrame("chat.permission-response", map[string]any{"requestId": request, "allow": true, "rememberEntry": "Bash(touch:*)"})
	}
	page := s.open(harness.Desktop)
	s.Send(s.script("touch one", touch("one", "")))
	remember()
	s.waitComplete("success")
	page.WaitText(".kit-row", "Tools changed: Bash(touch:*) allowed")

	s.Send(s.script("touch more", touch("two", ""), touch("three", " && rm "+file("three")), touch("four", " && rm "+file("one"))))
	remember()
	s.refuseNextPrompt()
	s.waitComplete("success")
	if got := []bool{exists(file("one")), exists(file("two")), exists(file("four"))}; !slices.Equal(got, []bool{true, true, false}) {
		t.Errorf("one, two and four exist: %v", got)
	}
}

func TestSettingsLoosenTheOpenChatAndRestrictThemAll(t *testing.T) {
	a := launch(t, nil)
	open, other := a.scene(t), a.scene(t)
	open.Options["toolsSettings"], other.Options["toolsSettings"] = tools(nil, nil), tools(nil, []string{"Edit"})
	open.Turn("hello")
	other.Turn("hello")
	page, otherPage := open.open(harness.Desktop), other.open(harness.Desktop)
	page.ClickText("button", "Settings")
	page.ClickText("button", "Permissions")
	page.Type(`input[placeholder*="git log"]`, "Write")
	page.Press(kb.Enter)
	page.Type(`input[placeholder*="rm:"]`, "WebFetch")
	page.Press(kb.Enter)
	page.WaitText(".kit-row", "Tools changed: Write allowed · in Settings")
	otherPage.WaitText(".kit-row", "Tools changed: WebFetch blocked · in Settings")

	write, file := other.write("unasked")
	other.Send(other.script("write", write))
	other.refuseNextPrompt()
	other.waitComplete("success")

	// That page was never reloaded, and has the new lists all the same.
	otherPage.Wait(`localStorage.getItem("user-preferences").includes("WebFetch")`)
	otherPage.ClickText(".kit-row summary", "What would change")
	otherPage.Screenshot("settings-own-tools")
	otherPage.ClickText(".kit-row-action", "Use those of Settings")
	otherPage.WaitText(".kit-row", "Tools changed: Write allowed, Edit no longer blocked")
	otherPage.waitCount(".kit-row-action", 0)
	other.Turn(other.script("write again", write))
	if !exists(file) {
		t.Error("the chat did not take the lists of Settings")
	}
}

func TestAPromptShowsTheWholeCommandAndThePath(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"] = tools(nil, nil)
	page := s.open(harness.Phone)
	file := s.Home.Project + "/long-" + s.Session
	s.Send(s.script("ask twice",
		mockapi.Answer(mockapi.Bash("touch a"+strings.Repeat(" && true", 20)+" && touch UNSEEN\u202e.txt")),
		mockapi.Answer(mockapi.Tool("Write", map[string]any{"content": strings.Repeat("a line\n", 200), "file_path": file}))))
	page.WaitText(".kit-tool-input dd", "touch UNSEEN‹U+202E›.txt")
	page.Screenshot("prompt-command")
	page.ClickText("button", "Deny")
	page.WaitText(".kit-tool-input dd:first-of-type", file)
	page.WaitText(".kit-tool-input dt", "content · 201 lines")
	page.Wait(`["[data-slot=confirmation-title]", "[data-slot=confirmation-actions]"].map((part) => document.querySelector(part).getBoundingClientRect())
		.every(({ top, bottom }) => top >= 0 && bottom <= innerHeight)`)
	page.Screenshot("prompt-write")
	page.ClickText("button", "Deny")
	s.waitComplete("success")
}
