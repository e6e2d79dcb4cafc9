package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const cloudNotice = ".kit-holder"

func TestOneConversationGoesRoundTheThreeFrontEnds(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.api.Script("Begin", mockapi.Say("Begun."))
	d.api.Script("At the desk", mockapi.Answer(mockapi.Text("Building."), mockapi.Bash("sleep 6011")))
	d.api.Script("In the browser", mockapi.Answer(mockapi.Text("Testing."), mockapi.Bash("sleep 6012")))
	d.api.Script("On the sofa", mockapi.Answer(mockapi.Text("May I?"), mockapi.Bash("touch asked")))
	d.api.Script("Back again", mockapi.Say("Welcome back."))
	c := d.begin(t, "Begin")
	browser, p := d.cloud.Open(t, harness.Desktop, "/session/"+c.chat.Session), d.open(t, c.hub)

	t.Log("both pages show a terminal's turn, and give a message back")
	terminal := d.resumeInTerminal(t, c.native)
	browser.WaitText(cloudNotice, "Open in a terminal")
	terminal.Say("At the desk")
	browser.WaitText(cloudNotice, "Working in a terminal")
	browser.WaitText(".chat-message", "Building.")
	browser.WaitFor(`.kit-holder-dot[title="Working in a terminal"]`)
	p.WaitText(".holder", "Working in a terminal")
	p.WaitText(".prose", "Building.")
	p.say("On the sofa")
	p.WaitText(".status", "This session is working in a terminal")
	p.look("held")
	browser.Send("In the browser")
	browser.WaitText(".kit-row", "this session is working in a terminal")
	browser.Wait(fmt.Sprintf(`document.querySelector(%q).value === "In the browser"`, harness.Composer))

	t.Log("CloudCLI takes over, having asked")
	d.waitForProcess(t, "sleep 6011")
	browser.ClickText(cloudNotice+" button", "Take over")
	browser.WaitText(cloudNotice, "Stop it and take over?")
	browser.Screenshot("cloudcli-take-over")
	if len(d.Processes("sleep 6011")) == 0 {
		t.Error("the turn was stopped before the answer")
	}
	browser.ClickText(cloudNotice+" button", "Stop it")
	browser.Wait(`!document.querySelector(".kit-holder")`)
	d.WaitGone(t, "sleep 6011")
	browser.Send("")
	d.waitForProcess(t, "sleep 6012")

	t.Log("then the hub")
	p.WaitText(".holder", "Working in CloudCLI")
	p.ClickText(".holder button", "Take over")
	p.WaitText("dialog", "in the middle of a turn in CloudCLI")
	p.look("take-over")
	p.ClickText("dialog button", "Stop it")
	browser.WaitText(".kit-row", "the session was taken over")
	p.Wait(`!document.querySelector("dialog")`)
	p.ClickText(".status button", "Retry")
	d.waitState(t, c.hub, "waiting")
	browser.WaitText(cloudNotice, "Working in the hub")

	t.Log("and a terminal, by the command that the hub gives")
	p.Click(".more")
	p.ClickText("dialog .label", "Continue in a terminal")
	p.WaitFor("pre.command")
	p.look("continue")
	command := p.Texts("pre.command")[0]
	terminal = d.OpenPane(t, 140, 100, "sh", "-c", "cd / && "+command)
	terminal.WaitFor("This session is working in the hub")
	if script := d.Run(t, "claude", "-p", "--resume", c.native, "From a script"); !strings.Contains(script.Stdout+script.Stderr, "working in the hub") {
		t.Errorf("claude -p was not held back: %+v", script)
	}
	terminal.Say("Back again")
	terminal.WaitFor("Take it over\\? That stops the turn there")
	answer(terminal, false)
	terminal.WaitFor("will catch up", "❯.Back again")
	terminal.Keys("Enter")
	answer(terminal, true)
	terminal.WaitFor("Loaded what was said", "❯.Back again")
	terminal.Keys("Enter")
	p.WaitText(".end", "taken over")

	all := []string{"Begin", "Begun.", "At the desk", "Building.", "In the browser", "Testing.", "On the sofa", "May I?", "Back again"}
	request := d.api.WaitStep(t, "Back again", 0).Body.Get("messages").Raw
	for _, text := range all {
		if n := strings.Count(request, `"`+text+`"`); n != 1 {
			t.Errorf("the model has %q %d times", text, n)
		}
	}
	d.wantSaid(t, c.hub, append(all, "Welcome back.")...)
	browser.WaitText(".chat-message", "Welcome back.")

	t.Log("CloudCLI gives the same command")
	browser.Click(`[aria-label^="Session options for"]`)
	browser.ClickText("[role=menuitem]", "Continue in a terminal")
	browser.WaitText("dialog pre", command)
	browser.Screenshot("cloudcli-continue")
}

func TestATerminalCatchesUpWithTheTurnThatItOpenedOn(t *testing.T) {
	t.Parallel()
	h := newHub(t).addTerminal(t).start(t)
	h.api.Script("On the sofa", mockapi.Answer(mockapi.Bash("touch asked")), mockapi.Say("Touched."))
	id := h.create(t, "claude", "ask")
	p := h.open(t, id)
	p.say("On the sofa")
	h.waitState(t, id, "waiting")
	native := h.native(t, id)
	h.waitSaved(t, "touch asked")

	terminal := h.resumeInTerminal(t, native)
	terminal.Say("At the desk")
	answer(terminal, false)
	terminal.WaitFor("will catch up")
	p.ClickText(".asks button", "Allow")
	terminal.WaitFor("Touched", "Loaded what was said")

	// The refusal left a row on the terminal's old branch, which must not be the one that it leaves behind.
	terminal.Keys("C-u")
	terminal.Say("/exit")
	h.waitUnheld(t, native)
	h.send(t, id, "And then")
	if request := h.api.WaitRequest(t, func(r mockapi.Request) bool { return r.Contains("And then") }); !request.Contains("Touched.") || request.Contains("At the desk") {
		t.Errorf("the model was given %s", request.Body.Get("messages"))
	}
}

func TestATerminalThatEndsWhileBehindHidesNoWork(t *testing.T) {
	t.Parallel()
	h := newHub(t).addTerminal(t).start(t)
	h.api.Script("On the sofa", mockapi.Answer(mockapi.Bash("touch asked")), mockapi.Answer(mockapi.Text("Touched."), mockapi.Bash("touch again")))
	id := h.create(t, "claude", "ask")
	p := h.open(t, id)
	p.say("On the sofa")
	h.waitSaved(t, "touch asked")
	terminal := h.resumeInTerminal(t, h.native(t, id))
	p.ClickText(".asks button", "Allow")
	h.waitSaved(t, "touch again")
	terminal.Say("At the desk")
	answer(terminal, false)
	terminal.WaitFor("will catch up")
	terminal.Keys("C-u")
	terminal.Say("!true")
	terminal.WaitFor("Stopped: this session")
	terminal.Tmux("kill-pane", "-t", terminal.ID)
	h.WaitGone(t, "=default --resume ")

	// Killed, the hub's claude has no last word on where to go on from.
	for _, claude := range h.Processes(frontEndsClaude) {
		must(t, syscall.Kill(claude.PID, syscall.SIGKILL))
	}
	h.waitState(t, id, "idle")
	h.send(t, id, "And then")
	if request := h.api.WaitRequest(t, func(r mockapi.Request) bool { return r.Contains("And then") }); !request.Contains("Touched.") {
		t.Errorf("the model was given %s", request.Body.Get("messages"))
	}
}

func TestTwoServersOnOneDatabaseShareNoProcess(t *testing.T) {
	t.Parallel()
	home, api := harness.NewCloudCLIHome(t)
	api.Script("Build", mockapi.Answer(mockapi.Bash("sleep 6013")))
	first := home.Launch(t)
	delete(home.Env, "PORT")
	second := home.Launch(t)
	chat := first.Chat(t)
	chat.Send("Build")
	(&hub{Home: home}).waitForProcess(t, "sleep 6013")

	page := second.Open(t, harness.Phone, "/session/"+chat.Session)
	page.WaitText(cloudNotice, "Working in another CloudCLI")
	page.Send("Also this")
	page.WaitText(".kit-row", "Not sent: this session is working in another CloudCLI")
	page.Wait(`!document.body.innerText.includes("Thinking")`)
	page.Screenshot("cloudcli-held-phone")
	page.Click(`[aria-label="Open menu"]`)
	page.ClickText("button", "Projects")
	page.Click(`[aria-label^="Session options for"]`)
	page.Screenshot("cloudcli-menu-phone")
	page.Click(".kit-terminal-button")
	page.WaitText("dialog.kit-terminal pre", "claude --resume ")
	page.Screenshot("cloudcli-continue-phone")
	page.ClickText("dialog.kit-terminal button", "Close")
	page.Wait(`!document.querySelector("dialog.kit-terminal")`)
}

// Kimi refuses a second process by itself.
func TestAForkIsShownWhereNoPluginPreventsIt(t *testing.T) {
	t.Parallel()
	for _, d := range []dialect{dialects[0], dialects[2]} {
		t.Run(d.name, func(t *testing.T) {
			h := newHub(t)
			h.addKimiAndQwen(t)
			h.api.Script("On the sofa", mockapi.Answer(d.shell("touch asked")), mockapi.Say("Touched."))
			h.api.Script("At the desk", mockapi.Say("Noted."))
			id := h.start(t).create(t, d.name, "ask")
			p := h.open(t, id)
			p.say("On the sofa")
			h.waitState(t, id, "waiting")
			h.waitSaved(t, "touch asked")
			h.MustRun(t, "sh", "-c", h.view(t, id).Get("resume").Str+" -p 'At the desk'")
			p.ClickText(".asks button", "Allow")
			p.WaitText(".transcript .warning", "no longer remembers: “At the desk”, 1 reply")
			p.look(d.name + "-fork")
			h.wantSaid(t, id, "On the sofa", "Touched.", "At the desk", "Noted.")
		})
	}
}

func TestASessionInTheBackgroundIsStoppedForGood(t *testing.T) {
	t.Parallel()
	h := newHub(t).addTerminal(t).start(t)
	h.api.Script("Unwatched", mockapi.Answer(mockapi.Bash("sleep 6014")))
	id := h.create(t, "claude", "ask")
	h.send(t, id, "Hello")
	h.waitState(t, id, "idle")
	h.waitUnheld(t, h.native(t, id))
	h.MustRun(t, "claude", "--bg", "--resume", h.native(t, id), "Unwatched")
	h.waitForProcess(t, "sleep 6014")
	p := h.open(t, id)
	p.WaitText(".holder", "Working in the background")
	h.call(t, "POST", "sessions/"+id+"/take-over", object{"interrupt": true})
	// After a mere signal it would be listed as due to start again.
	if listed := h.MustRun(t, "claude", "agents", "--json"); strings.Contains(listed, h.native(t, id)) {
		t.Errorf("Claude Code still lists %s", listed)
	}
}

func TestALoneTerminalIsLeftAlone(t *testing.T) {
	t.Parallel()
	h := newHub(t).addTerminal(t)
	const native = "aaaaaaaa-0000-4000-8000-000000000001"
	h.MustRun(t, "claude", "-p", "--session-id", native, "Hello")
	terminal := h.resumeInTerminal(t, native)
	for i, command := range []string{"/compact", "/branch", "/clear"} {
		terminal.Say(command)
		terminal.WaitFor(`─\n❯\P{L}*\n`)
		prompt := fmt.Sprint("Prompt ", i)
		h.api.Script(prompt, mockapi.Say(fmt.Sprint("Answer ", i)))
		terminal.Say(prompt)
		if screen := terminal.WaitFor(fmt.Sprint("Answer ", i, "|dropped")); strings.Contains(screen, "elsewhere") {
			t.Fatalf("after %s:\n%s", command, screen)
		}
	}
}

func TestATerminalsRowsAndNameReachTheHub(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	h.Write(t, ".claude/commands/greet.md", "---\ndescription: Greets\n---\nSay hello to $ARGUMENTS")
	h.api.Script("Say hello", mockapi.Say("Hello."))
	h.api.Script("yes, do", mockapi.Say("Done."))
	id := h.create(t, "claude", "ask")
	h.send(t, id, "yes, do")
	h.waitState(t, id, "idle")
	native := h.native(t, id)
	h.waitUnheld(t, native)

	terminal := h.resumeInTerminal(t, native)
	for _, step := range [][2]string{
		{"/greet Ada", "Hello"}, {"yes, do", "Done[^~]*Done"}, {"!echo 'a > b'", mockapi.DefaultText},
		{"/compact", "Compacted"}, {"/rename Desk work", "enamed"},
	} {
		terminal.Say(step[0])
		terminal.WaitFor(step[1])
	}
	terminal.Say("/exit")
	h.waitUnheld(t, native)

	p := h.open(t, "")
	p.WaitText(".sessions .title", "Desk work")
	p.Click(".sessions .row")
	p.WaitText(".output", "a > b")
	p.look("terminal-rows")
	want := []string{"yes, do", "/greet Ada", "yes, do", "!echo 'a > b'", "/compact", "/rename Desk work"}
	if got := p.Texts(".user p"); !slices.Equal(got, want) {
		t.Errorf("the messages are %q", got)
	}
	if page := p.Texts(".transcript")[0]; strings.ContainsAny(page, "<\x1b") || strings.Contains(page, "&gt;") || strings.Contains(page, "remembers") {
		t.Errorf("the page shows %q", page)
	}
}
