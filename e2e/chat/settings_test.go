package chat

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const modeButton = `.chat-composer-shell button[aria-label^="How should"]`

var planFile = regexp.MustCompile(`/[^\n"\\:]*/plans/[\w-]+\.md`)

// choose changes the chat's settings as its page does, and waits until they have changed.
func (s *scene) choose(request map[string]any) {
	s.t.Helper()
	request["id"] = fmt.Sprint(request)
	s.Subscribe(1 << 30)
	s.SendFrame("kit.settings", request)
	s.Wait("the answer", func(frame gjson.Result) bool { return frame.Get("answers").Str == request["id"] })
}

// write is a call of the Write tool, with the file that it makes.
func (s *scene) write(name string) (mockapi.Reply, string) {
	file := s.Home.Project + "/" + name + "-" + s.Session
	return mockapi.Answer(mockapi.Tool("Write", map[string]any{"file_path": file, "content": "x"})), file
}

func (s *scene) refuseNextPrompt() {
	s.t.Helper()
	request := s.WaitKind("permission_request")
	s.SendFrame("chat.permission-response", map[string]any{"requestId": request.Get("requestId").Str, "allow": false})
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func (p tab) chooseMode(label string) {
	p.Click(modeButton)
	p.ClickText("[role=menu] button", label)
}

func (p tab) waitMode(label string) {
	p.t.Helper()
	p.Click(modeButton)
	p.WaitText("[role=menu] [aria-checked=true]", label)
	p.Press(kb.Escape)
	p.waitCount("[role=menu]", 0)
}

func TestAMessageChangesNoSetting(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"], s.Options["effort"] = tools([]string{"Bash"}, nil), "low"
	build := s.startTool()
	other := s.ChatIn(t, s.Session)
	other.Options = map[string]any{"permissionMode": "acceptEdits", "model": "opus", "effort": "max", "toolsSettings": tools([]string{"Write"}, nil)}

	for _, when := range []string{"mid-turn", "between-turns"} {
		write, file := s.write(when)
		note := s.script(when, write)
		other.Send(note)
		if when == "mid-turn" {
			s.waitSteer("pending")
			build.finish()
		} else {
			s.Subscribe(0)
		}
		s.refuseNextPrompt()
		s.waitComplete("success")
		r := s.api.WaitStep(t, note, 0)
		if effort := r.Body.Get("output_config.effort").Str; exists(file) || !strings.Contains(r.Model, "sonnet") || effort != "low" {
			t.Errorf("%s: ran on %s with effort %s; written: %v", when, r.Model, effort, exists(file))
		}
	}
}

func TestEveryTabShowsTheChatsOwnMode(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"] = tools([]string{"Bash"}, nil)
	build := s.job("build")
	write, file := s.write("accepted")
	prompt := s.script("build it", build.inForeground(), write)
	s.Send(prompt)
	build.waitRunning()

	desktop, phone := s.open(harness.Desktop), s.open(harness.Phone)
	phone.Eval(`localStorage.setItem("permissionMode-last-claude", "acceptEdits"), localStorage.removeItem("permissionMode-` + s.Session + `")`)
	phone.Reload()
	phone.waitConnected()
	phone.waitMode("Default Mode")

	phone.chooseMode("Accept Edits")
	desktop.WaitText(".kit-row", "Mode changed to Accept Edits")
	desktop.waitMode("Accept Edits")
	s.Post(t, "/api/providers/claude/sessions/"+s.Session+"/active-model", map[string]string{"model": "haiku"})
	desktop.WaitText(composerButtons, "Haiku")
	// This is refused only after the two changes before it have reached the CLI.
	desktop.chooseMode("Bypass Permissions")
	phone.WaitText(".kit-row", "Bypass Permissions · applies once Claude has finished")
	build.finish()
	s.waitComplete("success")
	if !exists(file) {
		t.Error("the running turn did not take the new mode")
	}
	if last := s.api.Requests(prompt); !strings.Contains(last[len(last)-1].Model, "haiku") {
		t.Errorf("the turn went on with %s", last[len(last)-1].Model)
	}
	phone.Reload()
	phone.WaitText(".kit-row", "Model changed to haiku")
	phone.Screenshot("settings-phone")
	desktop.Screenshot("settings-desktop")
}

func TestAnApprovedPlanOutlastsANoteAndARestart(t *testing.T) {
	s := launch(t, nil).scene(t)
	s.Options["permissionMode"] = "plan"
	build := s.job("build")
	page := s.open(harness.Desktop)
	s.api.ScriptFunc("plan it", func(r mockapi.Request) mockapi.Reply {
		plan := map[string]any{"file_path": planFile.FindString(r.Body.Get("messages").Raw), "content": "Write a file."}
		steps := []mockapi.Reply{mockapi.Answer(mockapi.Tool("Write", plan)), mockapi.Answer(mockapi.Tool("ExitPlanMode", map[string]any{})), build.inForeground()}
		return steps[min(r.Step, len(steps)-1)]
	})
	s.Send("plan it")
	page.ClickText("button", "Build")
	build.waitRunning()
	page.WaitText(".kit-row", "Mode changed to Default Mode · the plan was approved")
	page.waitMode("Default Mode")

	write, file := s.write("built")
	s.Send(s.script("a note", write))
	s.waitSteer("pending")
	build.finish()
	s.waitComplete("success")
	if !exists(file) {
		t.Error("the note put Claude back into plan mode")
	}

	s.Stop()
	chat := s.Home.Launch(t).ChatIn(t, s.Session)
	chat.Options["permissionMode"] = "plan"
	write, file = s.write("later")
	chat.Turn(s.script("go on", write))
	if !exists(file) {
		t.Error("the chat was in plan mode again after a restart")
	}
}

func TestAModeThatTabOnlyPassesOrThatIsChosenOfflineDoesNoHarm(t *testing.T) {
	s := newScene(t)
	s.Turn("hello")
	page := s.open(harness.Desktop)
	page.Eval("eval(`" + noteSent + "`)")
	page.Type(harness.Composer, "")
	page.Eval(`(async () => {
		for (let step = 0; step < 4; step++) {
			document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Tab", bubbles: true }));
			await Promise.resolve();
		}
	})()`)
	page.WaitText(".kit-row", "Mode changed to Plan Mode")
	page.wantSent("kit.settings", 1, "four steps")

	page.goOffline()
	page.chooseMode("Accept Edits")
	page.goOnline()
	page.WaitText(".kit-row", "Mode changed to Accept Edits")
	page.waitMode("Accept Edits")

	s.Home.WaitGone(t, claudeFlag)
	s.History(t, s.Session)
	s.Session = s.Post(t, "/api/providers/sessions/"+s.Session+"/fork", map[string]any{}).Get("data.sessionId").Str
	s.open(harness.Phone).waitMode("Accept Edits")
}

func TestTheRowOfAChangeWaitsForItsPartOfTheHistory(t *testing.T) {
	s := newScene(t)
	s.Turn("hello")
	s.choose(map[string]any{"mode": "acceptEdits"})
	var calls []mockapi.Part
	for n := range 30 {
		calls = append(calls, mockapi.Text(fmt.Sprint("Step ", n, strings.Repeat("\n\nand on", 5))), mockapi.Bash("true"))
	}
	s.Turn(s.script("go on", mockapi.Answer(calls...), mockapi.Say("All done.")))
	s.Home.WaitGone(t, claudeFlag)
	page := s.open(harness.Desktop)
	page.WaitText(".chat-message", "All done.")
	page.chooseMode("Plan Mode")
	page.WaitText(".kit-row", "Mode changed to Plan Mode")
	if rows := strings.Join(page.Texts(".kit-row"), "\n"); strings.Contains(rows, "Accept Edits") {
		t.Errorf("an older row is on the last page: %s", rows)
	}
	page.Wait(`((pane) => (pane.scrollTop = pane.scrollTop ? 0 : 200, pane.innerText.includes("Mode changed to Accept Edits")))(document.querySelector("` + pane + `"))`)
}

func TestUpstreamsOwnPageChoosesAModeWithTheMessageThatBeginsATurn(t *testing.T) {
	s := launch(t, map[string]string{"CLOUDCLI_FRONTEND": "0"}).scene(t)
	s.Options["toolsSettings"] = tools([]string{"Bash"}, nil)
	build := s.startTool()
	s.Options["permissionMode"] = "acceptEdits"
	write, file := s.write("accepted")
	s.Send(s.script("a note", write))
	s.waitSteer("pending")
	build.finish()
	s.refuseNextPrompt()
	s.waitComplete("success")
	s.Turn(s.script("a new turn", write))
	if !exists(file) {
		t.Error("the page's mode was not taken")
	}
}
