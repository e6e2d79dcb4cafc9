package conversation

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestTheCLIsCommandsAreInTheMenuAndAreInserted(t *testing.T) {
	a := shared(t)
	calls := len(a.api.AllRequests())
	page := a.open(t, harness.Desktop, a.NewSession(t, a.Home.Project))
	page.Type(harness.Composer, "/")
	page.WaitText("[role=option]", "/compact")
	page.Screenshot("command-menu")
	menu := strings.Join(page.Texts("[role=option]"), "\n")
	for name, want := range map[string]int{"/context": 1, "/usage": 1, "/clear": 1, "/config\n": 1, "/color": 0, "/__": 0} {
		if got := strings.Count(menu, name); got != want {
			t.Errorf("%q is in the menu %d times, want %d", name, got, want)
		}
	}
	page.ClickText("[role=option]", "/compact")
	page.Wait(`document.querySelector('` + harness.Composer + `').value === "/compact "`)
	if made := len(a.api.AllRequests()) - calls; made > 0 {
		t.Errorf("listing the commands made %d model calls", made)
	}
}

func TestOtherProvidersGetNoneOfThem(t *testing.T) {
	a := shared(t)
	session := a.Post(t, "/api/providers/sessions", map[string]string{"provider": "codex", "projectPath": a.Home.Project, "initialMessage": "hi"})
	page := a.open(t, harness.Desktop, session.Get("data.sessionId").Str)
	page.WaitFor(`[placeholder*="Codex"]`)
	page.Type(harness.Composer, "/")
	page.Wait(`(menu => menu.includes("/help") && !menu.includes("/compact"))(document.querySelector("[role=listbox]").innerText)`)
}

func TestACommandsOutputSurvivesAReload(t *testing.T) {
	a := shared(t)
	chat := a.Chat(t)
	chat.Turn("hello")
	live := said(append(chat.Turn("/context"), chat.Turn("/usage")...))
	stored := a.history(t, chat.Session, "/usage")
	if len(live) != 2 || !strings.Contains(live[0], "Context Usage") || !strings.Contains(live[1], "Total duration") {
		t.Fatalf("live: %q", live)
	}
	wantLines(t, stored, "user: hello", "assistant: ", "user: /context", live[0], "user: /usage", live[1])
}

func TestModelChangesTheModel(t *testing.T) {
	a := shared(t)
	chat := a.Chat(t)
	modelOf := func(marker string, send func(string)) string {
		a.api.Script(marker, mockapi.Say("answer to "+marker))
		send(marker)
		a.history(t, chat.Session, "answer to "+marker)
		return a.api.Requests(marker)[0].Model
	}
	fromStaleTab := func(text string) { chat.Turn(text) }
	chat.Turn("hello")
	page := a.open(t, harness.Desktop, chat.Session)
	page.WaitText(".chat-composer-shell button", "Sonnet")

	page.Send("/model haiku")
	page.WaitText(".chat-composer-shell button", "Haiku")
	a.history(t, chat.Session, "Set model to")
	if got := modelOf("from the stale tab", fromStaleTab); !strings.Contains(got, "haiku") {
		t.Errorf("a tab that still says Sonnet got %s", got)
	}
	a.Post(t, "/api/providers/claude/sessions/"+chat.Session+"/active-model", map[string]string{"model": "sonnet"})
	if got := modelOf("picked again", fromStaleTab); !strings.Contains(got, "sonnet") {
		t.Errorf("after picking Sonnet again: %s", got)
	}
}

func TestEffortChangesTheEffortAndRenameTheName(t *testing.T) {
	a := shared(t)
	chat := a.Chat(t)
	chat.Options["effort"] = "high"
	effortOf := func(marker string) string {
		a.api.Script(marker)
		chat.Turn(marker)
		return a.api.WaitStep(t, marker, 0).Body.Get("output_config.effort").Str
	}
	chat.Turn("hello")
	// While that process lives, the chat's socket would be sent the end of the page's run as well.
	a.history(t, chat.Session, "hello")
	page := a.open(t, harness.Desktop, chat.Session)
	page.WaitText(".chat-composer-shell button", "High")
	page.Send("/effort low")
	page.WaitText(".chat-composer-shell button", "Low")
	a.history(t, chat.Session, "Set effort level")
	if got := effortOf("with less effort"); got != "low" {
		t.Errorf("a tab that still says high got %s", got)
	}
	a.Post(t, "/api/providers/claude/sessions/"+chat.Session+"/active-effort", map[string]string{"effort": "high"})
	if got := effortOf("with more effort"); got != "high" {
		t.Errorf("after picking high again: %s", got)
	}

	chat.Turn("/rename Parser notes")
	if recent := a.Get(t, "/api/providers/sessions/recent").Raw; !strings.Contains(recent, `"Parser notes"`) {
		t.Errorf("the sidebar lists %s", recent)
	}
	page.WaitText("header", "Parser notes")
}

func TestTheConversationBeforeAClearKeepsItsModelAndEffort(t *testing.T) {
	home, _ := harness.NewCloudCLIHome(t)
	server := home.Launch(t)
	chat := server.Chat(t)
	chat.Options["effort"] = "low"
	chat.Turn("hello")
	server.History(t, chat.Session)
	chat.Turn("/clear")

	kept := server.Get(t, "/api/providers/sessions/recent").Get(`data.conversations.#(sessionTitle%"*(before /clear)").sessionId`).Str
	chosen := server.Get(t, "/api/providers/claude/sessions/"+kept+"/active-model").Get("data")
	if chosen.Get("model").Str != "sonnet" || chosen.Get("effort").Str != "low" {
		t.Errorf("its composer is given %s", chosen)
	}
}

func TestClearEmptiesTheContextAndKeepsTheOldConversation(t *testing.T) {
	a := shared(t)
	terminal := "33333333-3333-4333-8333-333333333333"
	a.Home.MustRun(t, "claude", "-p", "--session-id", terminal, "a secret")
	a.Get(t, "/api/projects")
	web := a.Chat(t)
	web.Turn("a secret")

	for _, session := range []string{web.Session, terminal} {
		marker := "afresh in " + session
		a.api.Script(marker, mockapi.Say("new start"))
		page := a.open(t, harness.Desktop, session)
		page.WaitText(".chat-message", "a secret")
		page.Send("/clear ")
		page.WaitText(".chat-message", "Context cleared")
		page.WaitText(chip, "—")
		a.history(t, session, "Context cleared")
		page.Send(marker)
		wantLines(t, a.history(t, session, "new start"), "user: /clear", "assistant: Context cleared", "user: "+marker, "assistant: new start")
		page.Wait(`document.querySelectorAll(".chat-message").length === 4`)
		if a.api.Requests(marker)[0].Contains("a secret") {
			t.Error("the model still has the old context")
		}
		page.WaitText("[data-testid=recent-conversation-row]", "(before /clear)")
	}

	a.Get(t, "/api/projects")
	recent := a.Get(t, "/api/providers/sessions/recent?limit=100").Get("data.conversations")
	kept := recent.Get(`#(sessionTitle%"*(before /clear)")#.sessionId`).Array()
	if len(kept) != 2 {
		t.Fatalf("sessions: %s", recent)
	}
	for _, id := range kept {
		wantLines(t, a.history(t, id.Str, "a secret"), "user: a secret", "assistant: ")
	}
}
