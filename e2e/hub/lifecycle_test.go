package hub_test

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func (h *hub) waitForProcess(t *testing.T, command string) {
	harness.Eventually(t, command, func() bool {
		for _, p := range h.Processes(command) {
			if p.Command == command {
				return true
			}
		}
		return false
	})
}

func TestAfterAKillTheHubCleansUpAndResumes(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Env["ANTHROPIC_API_KEY"] = "would-be-billed"
	h.api.Script("Take long", mockapi.Answer(mockapi.Text("On it."), mockapi.Bash("sleep 6003")))
	h.api.Script("Carry on", mockapi.Answer(mockapi.Bash("sleep 6004")))
	bystander := harness.Start(t, h.Command("sleep", "6003", "1"))
	id := h.start(t).create(t, "claude", "full")
	h.send(t, id, "Take long")
	h.waitForProcess(t, "sleep 6003")
	h.waitSaved(t, "On it.")
	if second := h.Run(t, "env", "HUB_PORT=1", "cloudcli-hub"); second.Code != 1 || !strings.Contains(second.Stderr, "another hub") {
		t.Errorf("a second hub: %+v", second)
	}

	must(t, h.process.Cmd.Process.Kill())
	h.process.Wait(t)
	h.start(t)
	if left := append(h.Processes("sleep 6003"), h.Processes("stream-json")...); len(left) != 1 || bystander.Exited() {
		t.Errorf("only the bystander should be left: %v", left)
	}
	p := h.open(t, id)
	p.waitEnd(1, "Cut off")
	p.say("Carry on")
	if request := h.api.WaitStep(t, "Carry on", 0); !request.Contains("On it.") || request.Header.Get("X-Api-Key") != "" {
		t.Error("the session was not resumed, or claude was given the API key")
	}
	if got := p.Texts(".user p, .prose p"); len(got) != 3 {
		t.Errorf("the transcript is %q", got)
	}

	h.waitForProcess(t, "sleep 6004")
	h.process.Stop()
	if left := h.Processes(""); len(left) != 1 {
		t.Errorf("the hub left %v", left)
	}
}

func TestClaudeChangesModeMidTurn(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	h.api.Script("Two steps", mockapi.Answer(mockapi.Bash("touch one")), mockapi.Answer(mockapi.Bash("touch two")))
	id := h.create(t, "claude", "ask")
	h.send(t, id, "Two steps")
	h.waitState(t, id, "waiting")
	h.call(t, "PATCH", "sessions/"+id, object{"mode": "full"})
	h.allow(t, id)
	if h.waitState(t, id, "idle"); !h.exists("two") {
		t.Error("the second command did not run")
	}
}

// allow approves the first thing that claude asked in a session.
func (h *hub) allow(t *testing.T, id string) {
	ask := h.call(t, "GET", "sessions/"+id+"/events", nil).Get(`items.#(kind=="ask").id`).Str
	h.call(t, "POST", "sessions/"+id+"/answers", object{"id": ask, "option": "allow"})
}

func TestAnAgentGetsNoneOfTheKitsSecrets(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Env["LITELLM_TOKEN"], h.Env["DATABASE_PATH"], h.Env["MY_OWN"] = "withheld", "withheld", "kept"
	h.Write(t, ".config/cloudcli/options", "LITELM_TOKEN=withheld\nJWT_SECRET=withheld\nFROM_OPTIONS=kept\n")
	h.api.Script("Show it", mockapi.Answer(mockapi.Bash("env > seen.env")))
	h.send(t, h.start(t).create(t, "claude", "full"), "Show it")
	h.api.WaitStep(t, "Show it", 1)
	if env := h.Read(t, h.Project+"/seen.env"); strings.Contains(env, "withheld") || strings.Count(env, "=kept") != 2 {
		t.Errorf("the agent's environment:\n%s", env)
	}
	if !strings.Contains(h.process.Output(), "LITELM_TOKEN") {
		t.Errorf("the hub did not name the misspelt secret:\n%s", h.process.Output())
	}
}
