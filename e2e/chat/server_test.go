package chat

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func (s *scene) schedule(content string) {
	s.t.Helper()
	s.Post(s.t, "/api/scheduled-messages", map[string]any{
		"sessionId": s.Session, "content": content, "options": s.Options, "scheduledFor": time.Now().Add(time.Second),
	})
}

func TestAScheduledMessageStopsTheTurnAndRuns(t *testing.T) {
	s := hurried(t).scene(t)
	build := s.startTool()
	due := s.script("it is time")
	s.schedule(due)
	s.waitComplete("aborted")
	build.waitGone()
	s.waitComplete("success")
	s.api.WaitStep(t, due, 0)
}

func TestAScheduledMessageJoinsAWaitOrSaysWhyNot(t *testing.T) {
	s := hurried(t).scene(t)
	suite := s.startWait()
	s.schedule("it is time")
	s.waitRow("Continued in the same process")
	s.waitComplete("success")

	s.choose(map[string]any{"mode": "bypassPermissions"})
	s.schedule("with another mode")
	s.waitComplete("failed")
	harness.Eventually(t, "the schedule to say so", func() bool {
		return strings.Contains(s.Get(t, "/api/scheduled-messages?sessionId="+s.Session).Raw, "Not sent: ")
	})
	if !suite.running() {
		t.Error("the task was lost")
	}
}

func TestAnotherProvidersChatIsAsUpstreamMadeIt(t *testing.T) {
	s := newScene(t)
	const agent = `#!/bin/sh
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"From a stand-in."}]}}'
exec sleep 600.25
`
	if err := os.Chmod(s.Home.Write(t, "bin/cursor-agent", agent), 0o755); err != nil {
		t.Fatal(err)
	}
	session := s.Post(t, "/api/providers/sessions", map[string]string{"provider": "cursor", "projectPath": s.Home.Project, "initialMessage": "hi"})
	s.Chat = s.ChatIn(t, session.Get("data.sessionId").Str)
	s.Send("hello")
	if frame := s.WaitKind("stream_delta"); frame.Get("seq").Int() != 1 {
		t.Errorf("got %s", frame.Raw)
	}
	s.Send("mid-turn")
	if code := s.WaitKind("protocol_error").Get("code").Str; code != "RUN_IN_PROGRESS" {
		t.Errorf("got %s", code)
	}
	s.Abort()
	s.waitComplete("aborted")
	s.Home.WaitGone(t, "sleep 600.25")
}

func TestTheAgentAPIStartsNoSecondProcessInAChat(t *testing.T) {
	s := newScene(t)
	suite := s.startWait()
	key := s.Post(t, "/api/settings/api-keys", map[string]string{"keyName": "test"}).Get("apiKey.apiKey").Str
	_, answer := s.Do(t, "POST", "/api/agent?apiKey="+key, map[string]any{
		"projectPath": s.Home.Project, "sessionId": s.Session, "message": "hello", "stream": false,
	})
	if !strings.Contains(answer, "working or waiting") || !suite.running() {
		t.Errorf("got %s", answer)
	}
}

func TestATurnThatAWaitingProcessNeverSawIsAForkAndNoEdit(t *testing.T) {
	s := newScene(t)
	s.Turn("hello")
	s.startWait()
	s.wantHistory("hello", mockapi.DefaultText, s.script("run it in the background"), "Started.")
	s.Home.MustRun(t, "claude", "-p", "--resume", s.cliSession(), "from elsewhere")
	next := s.script("go on", mockapi.Say("Going on."))
	s.Turn(next)
	s.wantHistory("hello", mockapi.DefaultText, s.script("run it in the background"), "Started.", next, "Going on.")
	if shown := fmt.Sprint(values(s.History(t, s.Session), "content")); !strings.Contains(shown, "no longer remembers “from elsewhere”") {
		t.Errorf("got %s", shown)
	}
}

// cliSession is the id that the one running claude has for the chat.
func (s *scene) cliSession() string {
	return gjson.Get(s.Home.Read(s.t, fmt.Sprintf(".claude/sessions/%d.json", s.claude())), "sessionId").Str
}

// The oldest release with steering lacks message editing, and its runs have one listener each.
func TestOnCloudCLI1372AndThroughAShutdown(t *testing.T) {
	home, api := harness.NewCloudCLIHome(t)
	home.AddCloudCLIVersion(t, "1.37.2")
	s := start(t, home, api).scene(t)
	suite := s.startWait(mockapi.Say("The suite passed."))
	page := s.open(harness.Desktop)
	page.WaitText(".kit-row-live", "Waiting on 1 background task")
	page.WaitText(composerButtons, "Sonnet")
	suite.finish()
	s.waitComplete("success")
	page.wantOnceInOrder("reported back after", "The suite passed.")
	page.WaitText(chip, "3.4K")
	usage := s.Get(t, "/api/providers/sessions/"+s.Session+"/token-usage").Get("data.[used,total]").Raw
	if history := s.Get(t, "/api/providers/sessions/"+s.Session+"/messages").Get("data.tokenUsage.[used,total]").Raw; usage != "[3430,1000000]" || history != usage {
		t.Errorf("the reading is %s, and with the history %s", usage, history)
	}

	build := s.startTool()
	page.WaitFor(stopButton)
	page.Send("First thought")
	page.WaitText(".kit-steer-pending", "Not taken yet")
	page.Screenshot("steer-1.37.2")
	page.Click(stopButton)
	page.waitDraft("First thought")
	s.waitComplete("aborted")
	build.waitGone()

	s.Turn("/clear")
	s.startTool()
	if requests := s.api.Requests(s.script("build it")); requests[len(requests)-1].Contains("The suite passed.") {
		t.Error("/clear kept the context")
	}
	s.steerAtTheLastInstant()
	s.Send("Second thought")
	s.Wait("the steer", func(frame gjson.Result) bool { return frame.Get("content").Str == "Second thought" })
	s.Server.Stop()
	s.waitComplete("failed")
	s.Home.WaitGone(t, claudeFlag)
	build.waitGone()
	s.restart()
	page.waitDraft("First thought\n\nSecond thought")
	page.WaitText(".kit-row-warn", "Not sent: CloudCLI ended")
}
