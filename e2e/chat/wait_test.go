package chat

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestAWaitIsDrawnAndItsReportCanAskPermission(t *testing.T) {
	s := newScene(t)
	made := s.Home.Project + "/report-" + s.Session
	suite := s.job("suite")
	s.Options["toolsSettings"] = tools([]string{"Bash"}, nil)
	s.Send(s.script("run it",
		mockapi.Answer(suite.inBackground("run the suite")), mockapi.Say("Started."),
		mockapi.Answer(mockapi.Tool("Write", map[string]any{"file_path": made, "content": "green"})), mockapi.Say("All green.")))
	s.waitRow("Running in the background · run the suite")
	s.waitRow("Waiting on 1 background task")
	s.waitComplete("success")

	// From here on the only listener is a tab that opened during the wait.
	s.Close()
	s.Chat = s.ChatIn(t, s.Session)
	s.Subscribe(0)
	s.waitRow("Waiting on 1 background task")
	transcript := s.transcript()
	// A server that falls behind must not date its row after the report.
	s.Cmd.Process.Signal(syscall.SIGSTOP)
	suite.finish()
	harness.Eventually(t, "the report to begin", func() bool { return strings.Contains(s.Home.Read(t, transcript), made) })
	s.Cmd.Process.Signal(syscall.SIGCONT)
	request := s.WaitKind("permission_request")
	if !s.busy() {
		t.Error("the chat is idle during the report")
	}
	s.SendFrame("chat.permission-response", map[string]any{"requestId": request.Get("requestId").Str, "allow": true})
	s.WaitText("All green.")
	reported, call := where(s.Frames(), "kit.outcome", "reported"), where(s.Frames(), "kind", "tool_use")
	if len(reported) != 1 || reported[0].Get("timestamp").Time().After(call[0].Get("timestamp").Time()) {
		t.Errorf("want one row before the report's %v, got %v", call, reported)
	}
	s.waitComplete("success")
	if _, err := os.Stat(made); err != nil {
		t.Error(err)
	}
	s.Home.WaitGone(t, claudeFlag)
}

func TestTheHoldFollowsTheWholeTaskList(t *testing.T) {
	s := newScene(t)
	agentGate, watch := mockapi.NewGate(), s.job("watch")
	errand := s.script("errand", mockapi.Answer(mockapi.Hold(agentGate), mockapi.Text("Errand done.")))
	s.Send(s.script("start both",
		mockapi.Answer(
			mockapi.Tool("Agent", map[string]any{"description": "an errand", "prompt": errand, "subagent_type": "general-purpose"}),
			mockapi.Tool("Monitor", map[string]any{"description": "the log", "command": watch.command(), "timeout_ms": 3_000_000})),
		mockapi.Say("Started."), mockapi.Say("The agent is back."), mockapi.Say("The monitor has ended.")))
	if row := s.waitRow("Waiting on 2 background tasks"); row.Get("kit.until").Exists() {
		t.Errorf("an agent has no limit, got %s", row.Raw)
	}
	pid := s.claude()

	agentGate.Release()
	s.WaitText("The agent is back.")
	// The monitor asked for 50 minutes and is granted 30.
	row := s.waitRow("Waiting on 1 background task · up to")
	if left := time.Until(time.UnixMilli(row.Get("kit.until").Int())); left < 25*time.Minute || left > 30*time.Minute {
		t.Errorf("the wait has %v left", left)
	}
	s.waitComplete("success")
	if s.claude() != pid {
		t.Error("the process changed")
	}
	watch.finish()
	s.WaitText("The monitor has ended.")
	s.waitComplete("success")
	s.Home.WaitGone(t, claudeFlag)
}

func TestAScheduledWakeUpHoldsTheProcess(t *testing.T) {
	s := newScene(t)
	wakeUp := map[string]any{"delaySeconds": 1200, "reason": "CI is slow", "prompt": "check CI", "noop": false}
	s.Send(s.script("check later", mockapi.Answer(mockapi.Tool("ScheduleWakeup", wakeUp))))
	s.waitRow("Waiting on 1 background task · up to 2")
	s.waitComplete("success")
	s.claude()
	s.Abort()
	s.waitComplete("aborted")
	s.Home.WaitGone(t, claudeFlag)
}

func TestAMessageDuringAWaitGoesIntoTheSameProcess(t *testing.T) {
	s := newScene(t)
	suite := s.startWait()
	pid := s.claude()
	question := s.script("how is it going", mockapi.Say("Still running."), mockapi.Say("Finished."))
	s.Send(question)
	s.waitRow("Continued in the same process · 1 task still running")
	s.WaitText("Still running.")
	s.waitRow("Waiting on 1 background task")
	s.waitComplete("success")
	if s.claude() != pid || !suite.running() {
		t.Error("the process or its task did not survive")
	}
	suite.finish()
	s.waitComplete("success")
	s.wantHistory(s.script("run it in the background"), "Started.", question, "Still running.", "Finished.")
}

func TestTheComposersSettingsApplyToTheRunningProcess(t *testing.T) {
	s := newScene(t)
	s.startWait()
	write := func(name string) (prompt, file string) {
		file = s.Home.Project + "/" + name + "-" + s.Session
		return s.script(name, mockapi.Answer(mockapi.Tool("Write", map[string]any{"file_path": file, "content": "x"}))), file
	}

	s.Post(t, "/api/providers/claude/sessions/"+s.Session+"/active-model", map[string]string{"model": "opus"})
	s.Post(t, "/api/providers/claude/sessions/"+s.Session+"/active-effort", map[string]string{"effort": "low"})
	s.choose(map[string]any{"tools": tools(nil, nil)})
	prompt, _ := write("no-longer-allowed")
	s.Send(prompt)
	s.refuseNextPrompt()
	s.waitComplete("success")
	if r := s.api.WaitStep(t, prompt, 0); r.Model[:11] != "claude-opus" || r.Body.Get("output_config.effort").Str != "low" {
		t.Errorf("ran on %s with %s", r.Model, r.Body.Get("output_config"))
	}

	s.choose(map[string]any{"mode": "acceptEdits"})
	prompt, file := write("accepted")
	s.Turn(prompt)
	if _, err := os.Stat(file); err != nil {
		t.Error(err)
	}

	s.choose(map[string]any{"tools": tools(nil, []string{"Write"})})
	prompt, file = write("blocked")
	s.Turn(prompt)
	if _, err := os.Stat(file); err == nil {
		t.Error("a blocked tool ran")
	}
	s.wantCount("permission_request", 1)
}

func TestAMessageComesBackWhenItsSettingsCannotApply(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"] = tools([]string{"Bash"}, []string{"Write"})
	suite := s.startWait()
	for _, c := range []struct {
		mode    string
		blocked []string
		cwd     string
		reason  string
	}{
		{"bypassPermissions", []string{"Write"}, s.Home.Project, "Cannot set permission mode"},
		{"default", nil, s.Home.Project, "started with Write blocked"},
		{"default", []string{"Write"}, s.Home.Dir, "still running in"},
	} {
		s.choose(map[string]any{"mode": c.mode, "tools": tools([]string{"Bash"}, c.blocked)})
		s.Options["cwd"] = c.cwd
		prompt := s.script("refused: " + c.reason)
		s.Send(prompt)
		s.waitRow(c.reason)
		s.waitComplete("failed")
		if !slices.Contains(values(s.Frames(), "returned.text"), prompt) || len(s.api.Requests(prompt)) > 0 {
			t.Errorf("%q did not come back", prompt)
		}
	}
	if !suite.running() {
		t.Error("the task was lost")
	}
}

func TestEditingAMessageDuringAWaitStartsOver(t *testing.T) {
	s := newScene(t)
	hello := s.script("hello", mockapi.Say("Hello."))
	s.Turn(hello)
	suite := s.startWait()
	var anchors []string
	harness.Eventually(t, "both prompts in the history", func() bool {
		anchors = values(s.History(t, s.Session), "transcriptAnchorId")
		return len(anchors) >= 2
	})
	edited := s.script("never mind", mockapi.Say("Fine."))
	s.SendFrame("chat.edit-send", map[string]any{"anchorId": anchors[1], "content": edited, "options": s.Options})
	s.waitRow("Stopped 1 background task")
	s.waitComplete("success")
	suite.waitGone()
	if r := s.api.WaitStep(t, edited, 0); !r.Contains(hello) || r.Contains("Started.") {
		t.Error("the edit did not replace the turn")
	}
}

func TestArchivingAWaitingChatStopsItsWork(t *testing.T) {
	s := newScene(t)
	suite := s.startWait()
	if status, text := s.Do(t, "DELETE", "/api/providers/sessions/"+s.Session, nil); status != 200 {
		t.Fatal(text)
	}
	suite.waitGone()
	s.Home.WaitGone(t, claudeFlag)
}

func TestABackgroundAgentsPromptOutlastsTheTurn(t *testing.T) {
	s := newScene(t)
	s.Options["toolsSettings"] = tools(nil, nil)
	gate := mockapi.NewGate()
	errand := s.script("errand", mockapi.Answer(mockapi.Hold(gate), mockapi.Bash("touch by-agent")))
	agent := map[string]any{"description": "an errand", "prompt": errand, "subagent_type": "general-purpose"}
	s.Turn(s.script("delegate", mockapi.Answer(mockapi.Tool("Agent", agent)), mockapi.Say("Started."), mockapi.Say("It is back.")))
	gate.Release()
	request := s.WaitKind("permission_request")
	if !s.busy() {
		t.Error("the chat is idle with a prompt open")
	}
	s.SendFrame("chat.permission-response", map[string]any{"requestId": request.Get("requestId").Str, "allow": true})
	s.WaitText("It is back.")
	s.Home.Read(t, s.Home.Project+"/by-agent")
}

func TestAWaitEndsWhenTheGrantedTimeRunsOut(t *testing.T) {
	s := newScene(t)
	endless := s.job("endless")
	limited := mockapi.Tool("Bash", map[string]any{"command": endless.command(), "run_in_background": true, "timeout": 2000})
	s.Send(s.script("run it", mockapi.Answer(limited), mockapi.Say("Started.")))
	s.WaitText("Started.")
	endless.waitGone()
	s.Home.WaitGone(t, claudeFlag)
	harness.Eventually(t, "the wait to end", func() bool { return len(unsettled(s.Frames())) == 0 && !s.busy() })
}
