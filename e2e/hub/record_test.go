package hub_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// native is the CLI's own id for a session.
func (h *hub) native(t testing.TB, id string) string {
	return gjson.Get(h.Read(t, ".local/share/cloudcli/hub/sessions/"+id+"/session.json"), "native").Str
}

func TestWhatClaudeDidWithoutTheHubIsShownOnce(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	gate := mockapi.NewGate()
	h.api.Script("Take long",
		mockapi.Answer(mockapi.Text("First "), mockapi.Hold(gate), mockapi.Text("this."), mockapi.Bash("echo one")),
		mockapi.Answer(mockapi.Bash("echo two")), mockapi.Say("All done."))
	id := h.create(t, "claude", "full")
	h.send(t, id, "Take long")
	h.wantSaid(t, id, "Take long", "First")
	must(t, h.process.Cmd.Process.Kill())
	h.process.Wait(t)
	gate.Release()
	h.WaitGone(t, "stream-json")

	p := h.start(t).open(t, id)
	p.WaitText(".prose", "All done.")
	p.look("went-on")
	if got, want := p.Texts(".user p, .prose p, .call .subject"), []string{"Take long", "First this.", "echo one", "echo two", "All done."}; !slices.Equal(got, want) {
		t.Errorf("the page shows %q", got)
	}
}

func TestAMessageThatIsStoppedOrKilledAtOnceIsSavedOrComesBack(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	id := h.create(t, "claude", "ask")
	for i := range 12 {
		h.send(t, id, fmt.Sprintf("say-%d.", i))
		time.Sleep(time.Duration(i*i*4) * time.Millisecond) // part of the input: each ends at another moment
		if i%2 == 1 {
			for _, p := range h.Processes("stream-json") {
				syscall.Kill(p.PID, syscall.SIGKILL)
			}
		}
		h.call(t, "POST", "sessions/"+id+"/stop", nil)
	}
	h.send(t, id, "say-last")
	request := h.api.WaitRequest(t, func(r mockapi.Request) bool { return r.Contains("say-last") })
	h.waitState(t, id, "idle")
	want := messageToken.FindAllString(request.Body.Get("messages").Raw, -1)
	if got := messageToken.FindAllString(strings.Join(h.said(t, id), " "), -1); !slices.Equal(got, want) || len(want) == 13 {
		t.Errorf("the hub shows %q as delivered, and the model has %q", got, want)
	}
}

func TestAPromptAndASteerThatAHookBlocksComeBack(t *testing.T) {
	t.Parallel()
	h := newHub(t).addTerminal(t).start(t)
	gate := mockapi.NewGate()
	h.api.Script("Build it", mockapi.Answer(mockapi.Hold(gate), mockapi.Bash("sleep 0")), mockapi.Say("Worked."))
	id := h.create(t, "claude", "ask")
	p := h.open(t, id)
	p.say("A " + forbidden + " prompt")
	p.waitEnd(1, "Finished")
	p.say("Build it")
	gate.Wait(t)
	p.say("A " + forbidden + " steer")
	p.Wait(`document.querySelectorAll(".transcript .user").length === 3`)
	gate.Release()
	p.waitEnd(2, "Finished")
	p.look("blocked")
	if got := p.Texts(".status .error"); len(got) != 2 {
		t.Errorf("came back: %q", got)
	}
	h.waitUnheld(t, h.native(t, id))
	h.MustRun(t, "claude", "-p", "--resume", h.native(t, id), "At the desk")
	h.wantSaid(t, id, "Build it", "Worked.", "At the desk", mockapi.DefaultText)
}

func TestASteerThatStopOvertakesComesBackAndATerminalIsTakenOver(t *testing.T) {
	eachAgent(t, func(t *testing.T, h *hub, d dialect) {
		h.api.Script("Build it", mockapi.Answer(mockapi.Text("Working."), d.shell("python3 -c 'import time; time.sleep(6021)'")))
		h.api.Script("At the desk", mockapi.Say("Noted."))
		h.api.Script("On the sofa", mockapi.Say("Back."))
		id := h.start(t).create(t, d.name, "full")
		h.send(t, id, "Build it")
		h.waitForProcess(t, "python3 -c import time; time.sleep(6021)")
		h.send(t, id, "Steer")
		if d.name == "kimi" { // it says that it has the steer long before it saves it
			h.wantSaid(t, id, "Build it", "Working.", "Steer")
		}
		h.call(t, "POST", "sessions/"+id+"/stop", nil)

		terminal := h.OpenPane(t, 120, 50, "sh", "-c", h.view(t, id).Get("resume").Str)
		if d.name == "kimi" {
			terminal.WaitFor("Trust and continue")
			terminal.Keys("Enter")
		}
		for _, step := range [][2]string{{"At the desk", "Noted"}, {"/rename Desk work", "(?i)(renamed|title|name set)"}} {
			terminal.WaitFor("Working\\.", "!esc to")
			terminal.Keys("-l", step[0])
			terminal.WaitFor(step[0])
			harness.Eventually(t, "the terminal to take "+step[0], func() bool {
				terminal.Keys("Enter") // too soon after the text, it counts as part of a paste
				return regexp.MustCompile(step[1]).MatchString(terminal.Screen())
			})
		}
		said := []string{"Build it", "Working.", "At the desk", "Noted."}
		if d.name == "claude" {
			said = append(said, "/rename Desk work")
		}
		h.wantSaid(t, id, said...)

		p := h.open(t, id)
		p.WaitText("h1", "Desk work")
		p.WaitText(".holder", "Open in a terminal")
		p.ClickText(".holder button", "Take over")
		p.Wait(`document.querySelector(".holder").hidden`)
		p.say("On the sofa")
		if request := h.api.WaitStep(t, "On the sofa", 0); !request.Contains("Noted.") || request.Contains(`"Steer"`) {
			t.Errorf("the model was given %s", request.Body.Get("messages"))
		}
		h.wantSaid(t, id, append(said, "On the sofa", "Back.")...)
		if got := p.Texts(".status .error"); len(got) != 1 || len(p.Texts(".tool")) != 1 {
			t.Errorf("the page shows %q", p.Texts(".transcript"))
		}
	})
}
