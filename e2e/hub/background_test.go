package hub_test

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// A command and a sub-agent go on after their turn. The sub-agent's request for approval is open as that ends.
func TestBackgroundWorkOutlivesItsTurnAndReports(t *testing.T) {
	eachAgent(t, func(t *testing.T, h *hub, d dialect) {
		gate := mockapi.NewGate()
		build := object{"command": "sh build.sh", "description": "Build", d.backgroundKey: true}
		errand := object{"description": "Help", "prompt": "An errand", "subagent_type": d.agentType, "run_in_background": true}
		h.Write(t, h.Project+"/build.sh", "until [ -e go ]; do sleep 0.1; done; touch built\n")
		h.api.Script("Build it", mockapi.Answer(mockapi.Tool(d.shellTool, build)), mockapi.Answer(mockapi.Tool(d.agentTool, errand)),
			mockapi.Answer(mockapi.Hold(gate), mockapi.Text("Started.")), mockapi.Say("The errand is over."))
		h.api.Script("An errand", mockapi.Answer(d.shell("touch errand")), mockapi.Say("Done."))
		h.api.Script("Meanwhile", mockapi.Say("Still building."), mockapi.Say("The build is over."))
		p := h.start(t).open(t, h.create(t, d.name, "ask"))
		allow := func(what string) {
			p.WaitText(".ask", what)
			p.Click(".ask .primary")
		}

		letErrandRun := func() { allow("touch errand") }
		if d.name == "qwen" { // whose background agents cannot ask, and keep to the user's rules
			held := mockapi.NewGate()
			h.api.Script("An errand", mockapi.Answer(mockapi.Hold(held), d.shell("touch planned errand")), mockapi.Say("Done."))
			letErrandRun = held.Release
		}

		p.say("Build it")
		if allow("sh build.sh"); d.name == "qwen" {
			allow("Allow Agent?")
		} else {
			p.WaitText(".ask", "touch errand")
		}
		gate.Release()
		p.waitEnd(1, "Finished")
		letErrandRun()
		p.WaitText(".prose", "The errand is over.")
		p.waitEnd(2, "Finished")
		p.WaitText(".activity", "background task")

		p.say("Meanwhile")
		p.waitEnd(3, "Finished")
		p.look(d.name + "-background")
		h.Write(t, h.Project+"/go", "")
		p.WaitText(".prose", "The build is over.")
		p.waitEnd(4, "Finished")
		if !h.exists("errand") || !h.exists("built") || len(p.Texts(".unknown")) > 0 || strings.Contains(p.Eval("document.body.innerText").Str, "Not answered") {
			t.Errorf("files: %s; transcript: %q", h.MustRun(t, "ls"), p.Texts(".transcript"))
		}
		h.WaitGone(t, d.name)
	})
}
