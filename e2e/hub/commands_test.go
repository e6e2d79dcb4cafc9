package hub_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// Each turn has a process of its own, and a command changes only that one.
func TestWhatACommandSetsOutlastsItsProcess(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		picked        string
		commands      []string
		model, effort string
	}{
		"claude": {"sonnet", []string{"/clear", "/model opus", "/effort Low"}, "opus", "low"},
		"qwen":   {"mock-b(openai)", []string{"/clear", "/model mock-a"}, "mock-a", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			h.addKimiAndQwen(t)
			h.api.Script("Afresh", mockapi.Say("Hello."))
			id := h.start(t).create(t, name, "ask")
			h.call(t, "PATCH", "sessions/"+id, object{"model": c.picked})
			for _, text := range slices.Concat([]string{"To be forgotten"}, c.commands, []string{"Afresh"}) {
				h.send(t, id, text)
				h.waitState(t, id, "idle")
			}
			request := h.api.WaitStep(t, "Afresh", 0)
			if effort := request.Body.Get("output_config.effort").Str; !strings.Contains(request.Model, c.model) || effort != c.effort {
				t.Errorf("the turn used %s with the effort %q", request.Model, effort)
			}
			if request.Contains("To be forgotten") {
				t.Error("the cleared conversation was resumed")
			}
		})
	}
}

// claude tells its name for a session at the start of every turn.
func TestRenamingByCommand(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	id := h.create(t, "claude", "ask")
	p := h.open(t, id)
	p.say("Hello")
	p.waitEnd(1, "Finished")
	p.say("/rename By command")
	p.waitEnd(2, "Finished")
	if title := h.view(t, id).Get("title").Str; title != "By command" {
		t.Errorf("after /rename the name is %q", title)
	}
	h.call(t, "PATCH", "sessions/"+id, object{"title": "By menu"})
	p.say("Hello again")
	p.waitEnd(3, "Finished")
	if title, unknown := h.view(t, id).Get("title").Str, p.Texts(".unknown"); title != "By menu" || len(unknown) > 0 {
		t.Errorf("the name is %q, and %d frames were not understood", title, len(unknown))
	}
}

func TestACommitAndANewSkillAreUnderstood(t *testing.T) {
	t.Parallel()
	const skill = "---\ndescription: Greets\n---\nSay hello.\n"
	h, gate := newHub(t), mockapi.NewGate()
	h.Write(t, h.Project+"/.claude/skills/first/SKILL.md", skill)
	h.api.Script("Commit it",
		mockapi.Answer(mockapi.Bash("git add . && git -c user.name=A -c user.email=a@example.com commit -m First")),
		mockapi.Answer(mockapi.Tool("Write", object{"file_path": h.Project + "/.claude/skills/second/SKILL.md", "content": skill})),
		mockapi.Answer(mockapi.Hold(gate), mockapi.Text("Done.")))
	id := h.start(t).create(t, "claude", "full")
	p := h.open(t, id)
	p.say("Commit it")
	gate.Wait(t)
	harness.Eventually(t, "the new skill to be listed", func() bool {
		return h.call(t, "GET", "sessions/"+id+"/catalog", nil).Get(`commands.#(id=="second")`).Exists()
	})
	gate.Release()
	p.waitEnd(1, "Finished")
	if log, unknown := h.MustRun(t, "git", "log", "--format=%s"), p.Texts(".unknown"); log != "First\n" || len(unknown) > 0 {
		t.Errorf("the log is %q, and %d frames were not understood", log, len(unknown))
	}
}
