package chat

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const chip = `[aria-label="Show token usage"]`

func TestCommandsSentMidTurnRunAfterItInOrder(t *testing.T) {
	s := newScene(t)
	s.SaveTools(t)
	compaction := mockapi.NewGate()
	s.api.Script(mockapi.Compaction, mockapi.Answer(mockapi.Hold(compaction), mockapi.Text(mockapi.DefaultSummary)))
	build := s.startTool()
	page := s.open(harness.Desktop)
	page.WaitText(composerButtons, "Sonnet")
	s.Send("/model haiku")
	s.Send("/compact")
	page.waitCount(".kit-steer-pending", 2)
	build.finish()
	page.wantOnceInOrder("Built.", "/model haiku", "Set model to", "/compact", "Compacting conversation…")
	page.waitCount(".kit-steer-pending", 0)
	page.WaitText(composerButtons, "Haiku")
	page.Screenshot("commands-mid-turn")

	// The tab misses the end of the compaction, and of the run.
	page.goOffline()
	compaction.Release()
	s.waitComplete("success")
	page.goOnline()
	page.wantOnceInOrder("Built.", "/model haiku", "Set model to", "/compact", "Compacted · manual")
	page.waitCount(".kit-row", 1)
}

func TestCommandsRunInAWaitingProcess(t *testing.T) {
	s := newScene(t)
	s.api.Script(mockapi.Compaction, mockapi.Say(mockapi.DefaultSummary))
	suite := s.startWait()
	page := s.open(harness.DesktopDark)
	page.WaitFor(".kit-row-live")
	s.Send("/compact")
	s.waitRow("Continued in the same process")
	s.waitRow("Compacted · manual")
	s.waitComplete("success")
	s.Turn("/model haiku")
	after := s.script("and now")
	s.Turn(after)
	if r := s.api.WaitStep(t, after, 0); !r.Contains(mockapi.DefaultSummary) || !strings.Contains(r.Model, "haiku") {
		t.Errorf("the commands had no effect; the model is %s", r.Model)
	}
	page.wantOnceInOrder("/model haiku", "Set model to", after)

	s.Turn("/clear")
	page.WaitText(chip, "—")
	reading := mockapi.Usage{Input: 2, CacheRead: 52_000}
	fresh := s.script("afresh", mockapi.Say("Clean."), mockapi.Say("The suite passed.").WithUsage(reading))
	s.Turn(fresh)
	if s.api.WaitStep(t, fresh, 0).Contains(after) {
		t.Error("/clear kept the context")
	}
	suite.finish()
	s.waitComplete("success")
	page.WaitText(chip, "52K")
	page.wantOnceInOrder("/clear", "Context cleared", "Continued in the same process", "Clean.", "The suite passed.")
	page.Screenshot("commands-in-a-wait")
	s.wantCount("error", 0)
}
