package appearance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestBrowserDefaults(t *testing.T) {
	a := shared(t)
	waitForPrompt := func(text string) {
		a.api.WaitRequest(t, func(r mockapi.Request) bool { return r.Contains(text) })
	}
	chat := a.Chat(t)
	chat.Turn("hello")
	page := a.Open(t, harness.Desktop, "/session/"+chat.Session)
	page.WaitFor(".chat-message.assistant")

	// The sidebar opens on Conversations.
	page.WaitFor("[data-testid=recent-conversation-row]")

	// It shows a chat that begins elsewhere, with no reload.
	elsewhere := a.Post(t, "/api/providers/sessions", map[string]string{"provider": "claude", "projectPath": a.Home.Project, "initialMessage": "From another tab"})
	a.ChatIn(t, elsewhere.Get("data.sessionId").Str).Turn("hello")
	page.WaitText("[data-testid=recent-conversation-row]", "From another tab")

	page.Click(`[aria-label="Select model and reasoning effort"]`)
	page.Click("[role=menu] [role=menuitem]")
	page.WaitText("[role=menuitemradio]", "Opus 5, 1M context. For complex, everyday work. $5/$25 per Mtok.")
	if items := page.Texts("[role=menuitemradio]"); slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, "Fable") }) {
		t.Errorf("the menu has %q", items)
	}
	page.Press(kb.Escape)

	page.Type(harness.Composer, "first line")
	page.Press(kb.Enter)
	page.Do(chromedp.KeyEvent("second line"))
	page.Press(kb.Enter, chromedp.ModifierMeta)
	waitForPrompt("first line\nsecond line")

	// The user's own setting wins, after a reload too.
	toggleSendKey(t, a, page, false)
	defer toggleSendKey(t, a, page, true)
	page.Goto(a.URL + "/session/" + a.NewSession(t, a.Home.Project))
	page.WaitText("form", "Enter to send")
	page.Type(harness.Composer, "sent by Enter")
	page.Press(kb.Enter)
	waitForPrompt("sent by Enter")
}

func toggleSendKey(t *testing.T, a app, page *harness.Page, want bool) {
	page.Click(`[aria-label="Open settings panel"]`)
	page.Eval(`[...document.querySelectorAll("label")].find((label) => label.textContent.includes("Send by Ctrl+Enter")).click()`)
	harness.Eventually(t, "the stored setting", func() bool {
		return strings.Contains(a.Get(t, "/api/user/preferences").Raw, fmt.Sprintf(`"sendByCtrlEnter":%v`, want))
	})
}
