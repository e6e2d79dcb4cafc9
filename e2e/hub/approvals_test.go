package hub_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

var smallPhone = harness.View{Width: 320, Height: 568, Touch: true}

// The last line is far below a phone's screen, and past the 80 characters of a headline.
var longCommand = "echo 'step: one' && echo checking the build" + strings.Repeat("\ntrue", 60) + "\ntouch UNSEEN.txt"

// mcpArguments have a harmless "command", which is not all that matters.
var mcpArguments = object{"command": "select 1", "target": "production"}

// onScreen is a function of an element, true if nothing is over the middle of its first line.
const onScreen = `((e) => ((r) => e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + 8)))(e.getBoundingClientRect()))`

// review checks the next card as a reader meets it, and allows it. Its first text must be on the screen from the start.
func (p phone) review(name string, texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.WaitText(".ask .matter", text)
	}
	p.Wait(onScreen + `(document.querySelector(".ask .matter > *"))`)
	p.shoot(name + "-top")
	if cut := p.Eval(`[...document.querySelectorAll(".ask .matter *")].filter((e) => e.clientWidth > 0 &&
		(e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1 && !e.matches(".diff"))).map((e) => e.className)`); cut.Raw != "[]" {
		p.t.Errorf("%s: part of the card is cut off: %s", name, cut)
	}
	p.Eval(`document.querySelector(".ask .buttons").scrollIntoView({ block: "end" })`)
	p.Wait(onScreen + `(document.querySelector(".ask h2"))`)
	p.shoot(name + "-end")
	answered := len(p.Texts(".answered"))
	p.Click(".ask .primary")
	p.Wait(fmt.Sprintf(`document.querySelectorAll(".answered").length > %d`, answered))
}

// shoot is look for a page whose size must stay as it is.
func (p phone) shoot(name string) {
	if os.Getenv("E2E_SCREENSHOTS") != "" {
		p.Screenshot("hub-card-" + name)
	}
}

func (h *hub) addMCPServer(t *testing.T) {
	servers := `{"mcpServers":` + string(encode(t, mcpServers(t)))
	h.Write(t, ".kimi-code/mcp.json", servers+"}")
	for _, file := range []string{".claude.json", ".qwen/settings.json"} {
		h.Write(t, file, strings.Replace(h.Read(t, file), "{", servers+",", 1))
	}
}

func TestACardShowsAllThatItAllows(t *testing.T) {
	eachAgent(t, func(t *testing.T, h *hub, d dialect) {
		h.addMCPServer(t)
		filler := strings.Repeat(strings.Repeat("filler ", 60)+"\n", 100) // twice this is more than a transcript keeps
		h.api.Script("Do it all",
			mockapi.Answer(d.shell(longCommand)),
			mockapi.Answer(d.write(h.Path("notes.txt"), "a\u202eb\u200bc\n"+filler+"in the middle\n"+filler)), // kimi asks only outside the project
			mockapi.Answer(mockapi.Tool("mcp__db__run", mcpArguments)))
		p := h.open(t, h.start(t).create(t, d.name, "ask"))
		p.SetView(smallPhone)
		p.say("Do it all")
		p.review(d.name+"-command", longCommand)
		p.WaitText(".ask > header", "notes.txt")
		p.review(d.name+"-write", "Create "+h.Path("notes.txt"), "+aU+202EbU+200Bc", "+in the middle")
		p.review(d.name+"-mcp", "command select 1", "target production")
		if p.waitEnd(1, "Finished"); !h.exists("UNSEEN.txt") || !h.exists("../notes.txt") {
			t.Errorf("files: %s", h.MustRun(t, "ls", ".", ".."))
		}
	})
}

// The page follows the transcript's end, and takes a reader who is near it to be there.
func TestACardsStartStaysInViewWhenThePageChanges(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	h.api.Script("Do it", mockapi.Answer(mockapi.Bash("touch first"+strings.Repeat("\ntrue", 10))))
	p := h.open(t, h.create(t, "claude", "ask"))
	p.say("Do it")
	p.WaitFor(".ask")
	view := harness.Phone
	view.Height -= p.Eval(`document.querySelector(".session .scroll").clientHeight - document.querySelector(".ask").offsetHeight`).Int()
	for range 3 {
		view.Height -= 20
		p.SetView(view)
		p.Eval(`new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))`)
		if !p.Eval(onScreen + `(document.querySelector(".ask .subject"))`).Bool() {
			t.Fatalf("the command's first line is hidden at a height of %d", view.Height)
		}
	}
}

func TestACardShowsWhatKimisSubAgentAsks(t *testing.T) {
	t.Parallel()
	h, kimi := newHub(t), dialects[1]
	h.addKimiAndQwen(t)
	h.addMCPServer(t)
	h.api.Script("Hand it on", mockapi.Answer(kimi.subAgent("An errand")))
	h.api.Script("An errand", mockapi.Answer(kimi.write(h.Path("outside.txt"), "by a helper")), mockapi.Answer(mockapi.Tool("mcp__db__run", mcpArguments)))
	p := h.open(t, h.start(t).create(t, "kimi", "ask"))
	p.say("Hand it on")
	p.review("sub-agent-write", h.Path("outside.txt"), "by a helper")
	p.review("sub-agent-mcp", "select 1", "target production")
	p.waitEnd(1, "Finished")
}

func TestACardShowsGeminisWholeCommand(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.addGeminiAndCodex(t)
	h.api.Script("Do it all",
		mockapi.Answer(mockapi.Tool("run_shell_command", object{"command": longCommand})),
		mockapi.Answer(mockapi.Tool("write_file", object{"file_path": h.Project + "/src/long.txt", "content": strings.Repeat("a line\n", 200)})),
		mockapi.Answer(mockapi.Tool("mcp_db_run", mcpArguments)))
	p := h.open(t, h.start(t).create(t, "gemini", "ask"))
	p.say("Do it all")
	p.review("gemini-command", longCommand)
	p.review("gemini-write", "Create src/long.txt")
	p.WaitText(".ask h2", "db: run")
	p.review("gemini-mcp", "select 1", "target: production")
	if p.waitEnd(1, "Finished"); !h.exists("UNSEEN.txt") {
		t.Errorf("files: %s", h.MustRun(t, "ls"))
	}
}

func TestACardShowsEveryFileOfCodexsPatch(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.addGeminiAndCodex(t)
	for _, name := range []string{"a.txt", "gone.txt", "old.txt", "taken.txt"} {
		h.Write(t, h.Project+"/"+name, "in "+name+"\n")
	}
	const patch = "*** Begin Patch\n*** Update File: a.txt\n@@\n-in a.txt\n+edited\n*** Delete File: gone.txt\n" +
		"*** Update File: old.txt\n*** Move to: src/moved.txt\n@@\n in old.txt\n+moved\n*** Add File: taken.txt\n+added\n*** End Patch"
	h.api.Script("Do it all", mockapi.Answer(mockapi.FreeformTool("exec", fmt.Sprintf("text(await tools.apply_patch(%q))", patch))))
	p := h.open(t, h.start(t).create(t, "codex", "ask"))
	p.SetView(smallPhone)
	p.say("Do it all")
	p.review("codex-patch", "Edit a.txt", "Delete gone.txt", "Move old.txt", "Move to src/moved.txt", "Replace taken.txt", "-in taken.txt")
	p.waitEnd(1, "Finished")
	if files := h.MustRun(t, "cat", "a.txt", "src/moved.txt", "taken.txt"); files != "edited\nin old.txt\nmoved\nadded\n" || h.exists("gone.txt") || h.exists("old.txt") {
		t.Errorf("the patch did not do what its card said: %q", files)
	}
}
