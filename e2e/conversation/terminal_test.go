package conversation

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func newID() string {
	id := make([]byte, 6)
	rand.Read(id)
	return fmt.Sprintf("77777777-7777-4777-8777-%x", id)
}

// desk has a model of its own: a terminal's requests hold words that other tests use as markers.
var desk = harness.Shared(launch)

// A terminal is the real claude in tmux.
type terminal struct {
	harness.Pane
	app
	session string
	t       *testing.T
}

func (a app) terminal(t *testing.T) terminal {
	id := newID()
	return terminal{a.Home.OpenPane(t, 150, 60, "claude", "--session-id", id, "--permission-mode", "default", "--allowedTools", "Bash"), a, id, t}
}

// ask makes a turn whose reply is "re " and the prompt.
func (term terminal) ask(prompt string) {
	term.t.Helper()
	term.api.Script(prompt, mockapi.Say("re "+prompt))
	term.Say(prompt)
	term.WaitFor("re "+prompt, "!esc to interrupt")
}

func (term terminal) exit() {
	term.t.Helper()
	term.Say("/exit")
	term.Home.WaitGone(term.t, "claude --session-id "+term.session)
}

func TestATerminalsRowsAreDrawnAsWhatTheyAre(t *testing.T) {
	a := desk(t)
	term := a.terminal(t)
	a.api.Script("<bash-stdout>", mockapi.Say("Noted."))
	term.Say(`!printf '\033[31m<b>a & *b*\033[0m\n'; ls nope`)
	term.WaitFor("Noted.")
	term.Say("/rename Sort <a> & b")
	term.WaitFor("Session renamed")

	a.api.Script("sort-it",
		mockapi.Answer(mockapi.Tool("Bash", map[string]any{"command": "until [ -e sorted ]; do sleep 0.1; done", "description": "a > b", "run_in_background": true})),
		mockapi.Say("Sorting."), mockapi.Say("Sorted."))
	term.Say("sort-it")
	term.WaitFor("Sorting.")
	a.Home.Write(t, a.Home.Project+"/sorted", "")
	term.WaitFor("Sorted.")

	a.api.Script("half-an-answer", mockapi.Answer(mockapi.Text("The first half\n\n"), mockapi.Hold(mockapi.NewGate())))
	term.Say("half-an-answer")
	term.WaitFor("The first half")
	term.Keys("Escape")
	term.WaitFor("Interrupted")
	term.Say("/compact")
	term.WaitFor("Compacted")
	term.exit()

	wantLines(t, a.history(t, term.session, "Compacted"),
		"user: `!printf", "assistant: ```text\n<b>a & *b*\nls: ", "assistant: Noted.",
		"user: /rename Sort <a> & b", "assistant: Session renamed to: Sort <a> & b",
		"user: sort-it", "assistant: Sorting.", `assistant: Background command "a > b" completed`, "assistant: Sorted.",
		"user: half-an-answer", "assistant: The first half", "assistant: Stopped before Claude finished",
		"user: /compact", "assistant: Compacted")
	page := a.open(t, harness.Desktop, term.session)
	page.WaitText(".kit-output", "<b>a & *b*")
	page.WaitText(".kit-row-done", `"a > b" completed`)
	page.WaitText("header", "Sort <a> & b")
	shown := page.Texts(".chat-messages-pane")[0]
	for _, markup := range []string{"<bash-", "<command-", "<local-", "&gt;", "\x1b", "[2m", "Request interrupted"} {
		if strings.Contains(shown, markup) {
			t.Errorf("the page shows %q:\n%s", markup, shown)
		}
	}
	page.Eval(`document.querySelector(".kit-output").scrollIntoView({block: "center"})`)
	page.Screenshot("terminal-rows")
}

func TestAnAgentsReportAndALongPasteLoseTheirMarkup(t *testing.T) {
	a := shared(t)
	call := row("assistant", "assistant", "a", "u", "")
	call["message"] = map[string]any{"role": "assistant", "content": []any{map[string]any{"type": "tool_use", "id": "t", "name": "Agent", "input": map[string]any{}}}}
	result := row("user", "user", "r", "a", "")
	result["message"] = map[string]any{"role": "user", "content": []any{map[string]any{"type": "tool_result", "tool_use_id": "t", "content": "launched"}}}
	result["toolUseResult"] = map[string]any{"agentId": "x", "isAsync": true}
	id := a.transcript(t, newID(), row("user", "user", "u", "", "see\n\n<pasted_content id=\"b41c\">\nthe log\n</pasted_content id=\"b41c\">\n"), call, result,
		row("user", "user", "n", "r", "<task-notification><tool-use-id>t</tool-use-id><result>x &lt; y</result></task-notification>"))
	history := a.History(t, id)
	if paste, card := history[0].Get("content").Str, history[1].Get("toolResult.content").Str; paste != "see\nthe log" || card != "x < y" {
		t.Errorf("the message is %q, and the agent's card has %q", paste, card)
	}
}

func TestTheLatestRenameWinsFromEitherSide(t *testing.T) {
	a := launch(t)
	home := a.Home
	term := a.terminal(t)
	term.ask("name-me")
	a.Get(t, "/api/projects")
	page := a.Open(t, harness.Desktop, "/session/"+term.session)
	page.WaitText("header", "name-me")
	term.Say("/rename From the desk")
	page.WaitText("[data-testid=recent-conversation-row]", "From the desk")
	page.WaitText("header", "From the desk")

	// The terminal repeats the name that it knows as it exits.
	if status, text := a.Do(t, "PUT", "/api/providers/sessions/"+term.session, map[string]string{"summary": "From the sofa"}); status != 200 {
		t.Fatal(status, text)
	}
	harness.Eventually(t, "the name in the transcript", func() bool { return strings.Contains(home.Read(t, a.transcriptOf(term.session)), "From the sofa") })
	term.ask("go-on")
	term.exit()
	wantName := func(name string) {
		t.Helper()
		a.Server.Stop()
		a.Server = home.Launch(t)
		a.Get(t, "/api/projects")
		if recent := a.Get(t, "/api/providers/sessions/recent").Raw; !strings.Contains(recent, `"`+name+`"`) {
			t.Errorf("want %q in %s", name, recent)
		}
	}
	wantName("From the sofa")

	a.Server.Stop()
	resumed := home.OpenPane(t, 150, 40, "claude", "--resume")
	resumed.WaitFor("❯ From the sofa")
	resumed.Keys("Enter")
	resumed.WaitFor("re go-on")
	resumed.Say("/rename From the desk")
	harness.Eventually(t, "the second rename", func() bool {
		return strings.Count(home.Read(t, a.transcriptOf(term.session)), `"content":"<local-command-stdout>Session renamed`) >= 2
	})
	wantName("From the desk")
}
