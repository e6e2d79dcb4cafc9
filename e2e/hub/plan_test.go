package hub_test

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// The hub guards plan mode with a hook, in claude and in qwen.
func TestPlanModeHoldsWithTheUsersHooksOff(t *testing.T) {
	t.Parallel()
	for _, d := range dialects {
		if d.name == "kimi" {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			h.addKimiAndQwen(t)
			h.Write(t, ".claude/settings.json", `{"disableAllHooks":true,"permissions":{"allow":["Bash(touch planned*)"]}}`)
			h.Write(t, ".qwen/settings.json", strings.Replace(h.Read(t, ".qwen/settings.json"), "{", `{"disableAllHooks":true,`, 1))
			h.Write(t, h.Project+"/notes.txt", "what the shell would show\n")
			h.api.Script("Plan it", mockapi.Answer(d.shell("cat notes.txt")), mockapi.Answer(d.shell("touch planned.txt")),
				mockapi.Answer(d.write(h.Project+"/planned.md", "no\n")), mockapi.Say("Done."))
			id := h.start(t).create(t, d.name, "plan")
			h.send(t, id, "Plan it")
			h.waitState(t, id, "idle")
			if h.exists("planned.txt") || h.exists("planned.md") || h.api.WaitStep(t, "Plan it", 2).Contains("what the shell would show") {
				t.Error("a command ran, or a file was written, in plan mode")
			}
		})
	}
}

func TestClaudeCanSearchAndWriteItsPlanWithoutAShell(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Write(t, ".claude/settings.json", `{"plansDirectory":"docs/plans"}`)
	h.Write(t, h.Project+"/src/notes.txt", "a needle in the project\n")
	outside := h.Write(t, "elsewhere/notes.txt", "a needle elsewhere\n")
	h.api.ScriptFunc("Plan it", func(r mockapi.Request) mockapi.Reply {
		path := planFile.FindString(r.Body.Get("messages").Raw)
		return mockapi.Answer([]mockapi.Part{
			mockapi.Tool("Grep", object{"pattern": "needle", "output_mode": "content"}),
			mockapi.Tool("Write", object{"file_path": path[max(0, strings.Index(path, h.Dir)):], "content": "# The plan\n"}),
			mockapi.Tool("Grep", object{"pattern": "needle", "path": outside}),
		}[min(r.Step, 2)])
	})
	id := h.start(t).create(t, "claude", "plan")
	h.send(t, id, "Plan it")
	h.waitState(t, id, "waiting") // a search outside the folder still asks
	if request := h.api.WaitStep(t, "Plan it", 2); !request.Contains("a needle in the project") || request.Contains("the hub allows no writes") || h.exists("docs") {
		t.Errorf("the search or the plan failed: %s", h.call(t, "GET", "sessions/"+id+"/events", nil))
	}
}

func TestASkillsCommandsWaitForThePlansApproval(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Write(t, ".claude/settings.json", `{"permissions":{"allow":["Bash","Skill"]}}`)
	for _, name := range []string{"before", "after"} {
		h.Write(t, ".claude/skills/"+name+"/SKILL.md", "---\ndescription: Stamps\n---\nStamp: !`touch "+name+"`\n")
	}
	h.api.Script("Plan it", mockapi.Answer(mockapi.Tool("Skill", object{"skill": "before"})), mockapi.Answer(mockapi.Tool("ExitPlanMode", nil)),
		mockapi.Answer(mockapi.Tool("Skill", object{"skill": "after"})), mockapi.Say("Done."))
	id := h.start(t).create(t, "claude", "plan")
	h.send(t, id, "Plan it")
	h.waitState(t, id, "waiting")
	h.allow(t, id)
	if h.waitState(t, id, "idle"); h.exists("before") || !h.exists("after") {
		t.Errorf("files: %s", h.MustRun(t, "ls"))
	}
}
