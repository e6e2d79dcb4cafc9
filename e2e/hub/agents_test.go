package hub_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// A dialect is what a script must know of one CLI.
type dialect struct {
	name                           string
	shellTool, writeTool, readTool string
	askTool, exitPlanTool          string
	agentTool, agentType           string
	pathKey, multiKey              string
	backgroundKey                  string
	asksBeforeEdits                bool
	modelLabel, model              string
	approvePlan                    string
	command, commandReply          string
	oneShot                        string
}

var dialects = []dialect{
	{
		name: "claude", shellTool: "Bash", writeTool: "Write", readTool: "Read", askTool: "AskUserQuestion", exitPlanTool: "ExitPlanMode",
		pathKey: "file_path", multiKey: "multiSelect", asksBeforeEdits: true, modelLabel: "Opus", model: "opus",
		approvePlan: "Approve, ask", command: "/compact", commandReply: "Context compacted", oneShot: "-p",
		agentTool: "Agent", agentType: "general-purpose", backgroundKey: "run_in_background",
	},
	{
		name: "kimi", shellTool: "Bash", writeTool: "Write", readTool: "Read", askTool: "AskUserQuestion", exitPlanTool: "ExitPlanMode",
		pathKey: "path", multiKey: "multi_select", modelLabel: "mock-b", model: "mock-b",
		approvePlan: "Approve", command: "/compact", commandReply: "Compaction completed", oneShot: "-p --stdin",
		agentTool: "Agent", agentType: "coder", backgroundKey: "run_in_background",
	},
	{
		name: "qwen", shellTool: "run_shell_command", writeTool: "write_file", readTool: "read_file", askTool: "ask_user_question",
		exitPlanTool: "exit_plan_mode", pathKey: "file_path", multiKey: "multiSelect", asksBeforeEdits: true, modelLabel: "mock-b",
		model: "mock-b", approvePlan: "restore previous", command: "/stats", commandReply: "API requests", oneShot: "--output-format text",
		agentTool: "agent", agentType: "general-purpose", backgroundKey: "is_background",
	},
}

func (d dialect) shell(command string) mockapi.Part {
	return mockapi.Tool(d.shellTool, object{"command": command, "description": "Run a command"})
}

func (d dialect) write(path, content string) mockapi.Part {
	return mockapi.Tool(d.writeTool, object{d.pathKey: path, "content": content})
}

func (d dialect) subAgent(prompt string) mockapi.Part {
	return mockapi.Tool(d.agentTool, object{"description": "Help", "prompt": prompt, "subagent_type": d.agentType, "run_in_background": false})
}

func (d dialect) questions() mockapi.Part {
	choice := func(label, description string) object { return object{"label": label, "description": description} }
	return mockapi.Tool(d.askTool, object{"questions": []object{
		{"question": "Which database?", "header": "Database", d.multiKey: false,
			"options": []object{choice("SQLite", "One file"), choice("Postgres", "A server")}},
		{"question": "Which checks?", "header": "Checks", d.multiKey: true,
			"options": []object{choice("Lint", "Style"), choice("Types", "Soundness"), choice("Fuzz", "Slow")}},
	}})
}

func eachAgent(t *testing.T, test func(*testing.T, *hub, dialect)) {
	t.Parallel()
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			h.addKimiAndQwen(t)
			test(t, h, d)
		})
	}
}

// One conversation covers much, as kimi and qwen take seconds to start.
func TestAConversationFromThePhone(t *testing.T) {
	eachAgent(t, func(t *testing.T, h *hub, d dialect) {
		// In plan mode the hub refuses even what the user's own settings allow.
		h.Write(t, ".claude/settings.json", `{"permissions":{"allow":["Bash(touch planned*)"]}}`)
		p := h.start(t).open(t, "")
		p.ClickText("button", "New session")
		p.ClickText(".tabs button", d.name)
		p.ClickText(".option", "main")
		p.WaitText(".chip", "Mode: ask")

		approveAnswerAndSteer(t, h, p, d)
		planWithAnotherModel(t, h, p, d)
		stopInFullMode(t, h, p, d)

		p.Type("textarea", d.command[:5])
		p.ClickText(".commands .label", d.command)
		p.Click(".send")
		p.waitEnd(4, "Finished")
		p.WaitText(".transcript", d.commandReply)

		h.api.Script("break now", mockapi.Fail(400, "invalid_request_error", "the mock says no"))
		p.say("break now")
		p.waitEnd(5, "Failed")
		p.WaitText(".end", "the mock says no")
		p.look(d.name + "-failed")
		if frames := p.Eval(`[...document.querySelectorAll(".unknown")].map((e) => (e.open = true, e.ontoggle(), e.textContent))`); frames.Raw != "[]" {
			t.Errorf("frames were not understood: %s", frames.Raw)
		}
	})
}

func approveAnswerAndSteer(t *testing.T, h *hub, p phone, d dialect) {
	gate := mockapi.NewGate()
	h.api.Script("Add a greeting",
		mockapi.Answer(mockapi.Thinking("A new file will do."), mockapi.Text("I will **add** "), mockapi.Hold(gate),
			mockapi.Text("the file."), d.write(h.Project+"/hello.txt", "hello\nworld\n")),
		mockapi.Answer(d.questions()),
		mockapi.Answer(d.shell("touch allowed.txt")))
	h.api.Script("and in French", mockapi.Answer(d.shell("touch denied.txt")))

	p.say("Add a greeting")
	p.WaitText(".prose strong", "add") // while the reply is still held
	gate.Release()
	if d.asksBeforeEdits {
		p.WaitText(".ask .diff .added", "+world")
		p.look(d.name + "-edit")
		p.Click(".ask .primary")
	}
	for _, choice := range []string{"Postgres", "Lint", "Fuzz"} {
		p.ClickText(".choice", choice)
	}
	p.look(d.name + "-question")
	p.Click(".ask .primary")
	p.WaitText(".ask", "touch allowed.txt")
	p.say("and in French")
	if p.WaitText(".transcript .user", "and in French"); d.name == "kimi" { // the others take it after the tool
		p.Wait(`!document.querySelector(".transcript .status:not(:empty)")`)
	} else {
		p.WaitText(".transcript .status", "Waiting for the agent")
	}
	p.look(d.name + "-approval")
	p.Click(".ask .primary")
	p.WaitText(".ask", "touch denied.txt")
	p.Click(".ask .error")
	p.waitEnd(1, "Finished")

	steered := h.api.WaitStep(t, "and in French", 0)
	if !regexp.MustCompile(`(?s)Which database\?[^\[]{0,12}Postgres|Database\W+Postgres`).MatchString(steered.Body.Raw) || !steered.Contains("Lint, Fuzz") {
		t.Error("the answers did not reach the model")
	}
	if !h.exists("hello.txt") || !h.exists("allowed.txt") || h.exists("denied.txt") {
		t.Errorf("files: %s", h.MustRun(t, "ls"))
	}
	p.WaitText(".tool .diff .added", "+hello")
	p.Click(".thinking summary")
	p.WaitText(".thinking", "A new file will do.")
	p.WaitText(".chips", "% context")
	p.look(d.name + "-turn")
}

var planFile = regexp.MustCompile(`/[^\n"\\:]*/plans/[\w-]+\.md`)

func planWithAnotherModel(t *testing.T, h *hub, p phone, d dialect) {
	const plan = "# The plan\n\n1. Touch a file.\n"
	write := d.write(h.Project+"/planned.md", "no\n")
	h.api.Script("An errand", mockapi.Answer(write), mockapi.Say("I could not."))
	h.api.ScriptFunc("Plan it", func(r mockapi.Request) mockapi.Reply {
		steps := []mockapi.Part{d.shell("touch planned.txt"), d.shell("ls"), write, d.subAgent("An errand")}
		if path := planFile.FindString(r.Body.Get("messages").Raw); path != "" {
			steps = append(steps, d.write(path[strings.Index(path, h.Dir):], plan), mockapi.Tool(d.exitPlanTool, nil))
		} else {
			steps = append(steps, mockapi.Tool(d.exitPlanTool, object{"plan": plan}))
		}
		steps = append(steps, d.shell("touch after-plan.txt"), mockapi.Text("Done."))
		return mockapi.Answer(steps[min(r.Step, len(steps)-1)])
	})
	p.choose(".chip.model", d.modelLabel)
	p.choose(".chip.mode-ask", "plan")
	p.say("Plan it")
	if d.name == "qwen" {
		p.WaitText(".ask", "Allow Agent?")
		p.Click(".ask .primary")
	}
	p.WaitText(".ask .prose h1", "The plan")
	h.api.WaitStep(t, "An errand", 1)
	p.look(d.name + "-plan")
	p.ClickText(".ask button", d.approvePlan)
	p.WaitText(".ask", "touch after-plan.txt")
	p.WaitText(".chip", "Mode: ask")
	p.Click(".ask .primary")
	p.waitEnd(2, "Finished")

	if h.exists("planned.txt") || h.exists("planned.md") || !h.exists("after-plan.txt") {
		t.Errorf("files: %s", h.MustRun(t, "ls"))
	}
	if request := h.api.WaitStep(t, "Plan it", 2); request.Contains("allowed.txt\nhello.txt") || !request.Contains("the hub allows no writes and no shell") {
		t.Error("a read-only command ran in plan mode, or the model was not told why not")
	}
	if request := h.api.WaitStep(t, "Plan it", 0); !strings.Contains(request.Model, d.model) || !request.Contains("Add a greeting") {
		t.Errorf("the turn used %s, or did not resume the conversation", request.Model)
	}
}

// The tool leaves one process that has detached, and one that ignores SIGTERM and has dropped its environment.
func stopInFullMode(t *testing.T, h *hub, p phone, d dialect) {
	h.Write(t, h.Project+"/stubborn.sh", "#!/bin/sh\n(nohup sleep 6001 >/dev/null 2>&1 &)\ntrap '' TERM\nenv -i \"HOME=$HOME\" sleep 6002\n")
	h.api.Script("Run for ever", mockapi.Answer(d.shell("./stubborn.sh")))
	p.choose(".chip.mode-ask", "full")
	p.say("Run for ever")
	harness.Eventually(t, "the tool to run", func() bool { return len(h.Processes("sleep 600")) == 2 })
	p.Click(".stop")
	p.waitEnd(3, "Stopped")
	left := slices.DeleteFunc(h.Processes(""), func(p harness.Running) bool { return strings.Contains(p.Command, "cloudcli-hub") })
	if len(left) > 0 {
		t.Errorf("left running: %v", left)
	}
}

func TestANoteWithARefusalIsActedOn(t *testing.T) {
	eachAgent(t, func(t *testing.T, h *hub, d dialect) {
		h.api.Script("Make a file", mockapi.Answer(d.shell("touch wrong.txt")))
		h.api.Script("Not that name", mockapi.Say("Which, then?"))
		id := h.start(t).create(t, d.name, "ask")
		p := h.open(t, id)
		p.say("Make a file")
		p.Type(".ask > input", "Not that name")
		p.Click(".ask .error")
		p.WaitFor(".answered")
		if h.waitState(t, id, "idle"); len(h.api.Requests("Not that name")) == 0 || h.exists("wrong.txt") {
			t.Errorf("the model did not get the note, or the command ran; files: %s", h.MustRun(t, "ls"))
		}
	})
}

func TestPickUpFromATerminal(t *testing.T) {
	eachAgent(t, func(t *testing.T, h *hub, d dialect) {
		gate := mockapi.NewGate()
		notes := h.Write(t, h.Project+"/notes.txt", "what the notes say\n")
		h.api.Script("Begun at the desk",
			mockapi.Answer(mockapi.Text("Reading first."), mockapi.Tool(d.readTool, object{d.pathKey: notes})),
			mockapi.Answer(mockapi.Hold(gate), mockapi.Text("Ended at the desk.")))
		command := h.Command(d.name, strings.Fields(d.oneShot)...)
		command.Stdin = strings.NewReader("Begun at the desk")
		terminal := harness.Start(t, command)
		p := h.start(t).open(t, "")
		gate.Wait(t)

		p.Eval(fmt.Sprintf(`localStorage.setItem("hub.agent", %q)`, d.name))
		p.ClickText("button", "From a terminal")
		p.WaitText(".option", "Working in ")
		p.look(d.name + "-pick-up")
		p.ClickText(".option", "Begun at the desk")
		p.WaitText(".holder", "Working in ")
		p.WaitText(".prose", "Reading first.")
		id := h.call(t, "GET", "sessions", nil).Get("0.id").Str
		refused := h.request(t, "POST", "sessions/"+id+"/messages", object{"id": "early", "text": "too early"})
		if refused.Body.Close(); refused.StatusCode != 400 {
			t.Errorf("a message to a session that is open elsewhere got %s", refused.Status)
		}

		gate.Release()
		terminal.Wait(t)
		p.WaitText(".prose", "Ended at the desk.")
		attachment := regexp.MustCompile(`Attached file: ([^"\\]+)`)
		h.api.ScriptFunc("On the sofa", func(r mockapi.Request) mockapi.Reply {
			if r.Step > 0 {
				return mockapi.Say("Seen it.")
			}
			return mockapi.Answer(mockapi.Tool(d.readTool, object{d.pathKey: attachment.FindStringSubmatch(r.Body.Raw)[1]}))
		})
		p.Wait(`document.querySelector(".holder").hidden`)
		p.Eval(`((clipboardData) => {
			clipboardData.items.add(new File(["what the photo shows"], "my photo.txt"));
			document.querySelector("textarea").dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
		})(new DataTransfer())`)
		p.WaitText(".attached", "my_photo.txt")
		p.say("On the sofa")
		p.waitEnd(1, "Finished")
		if request := h.api.WaitStep(t, "On the sofa", 1); !request.Contains("Ended at the desk.") || !request.Contains("what the photo shows") {
			t.Error("the agent lacks the terminal's turn, or could not read the attachment")
		}
		if got, want := p.Texts(".user p, .prose p"), []string{"Begun at the desk", "Reading first.", "Ended at the desk.", "On the sofa", "Seen it."}; !slices.Equal(got, want) {
			t.Errorf("the transcript is %q", got)
		}
		if status := h.MustRun(t, "git", "status", "--short"); status != "?? notes.txt\n" {
			t.Errorf("the repository has %q", status)
		}
	})
}
