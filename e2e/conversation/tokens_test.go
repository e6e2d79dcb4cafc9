package conversation

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const chip = `[aria-label="Show token usage"]`

func budgets(frames []gjson.Result, field string) []int64 {
	var figures []int64
	for _, frame := range frames {
		if frame.Get("text").Str == "token_budget" {
			figures = append(figures, frame.Get("tokenBudget."+field).Int())
		}
	}
	return slices.Compact(figures)
}

func TestOnlyCompleteReadingsArePublished(t *testing.T) {
	a := shared(t)
	late := func(cached int) mockapi.Usage {
		return mockapi.Usage{Input: 2, CacheRead: cached, Output: 5, Late: true}
	}
	a.api.Script("two calls", mockapi.Answer(mockapi.Bash("echo hi")).WithUsage(late(40_000)), mockapi.Say("done").WithUsage(late(41_000)))
	a.api.Script("refuse", mockapi.Fail(403, "permission_error", "no"))
	chat := a.Chat(t)

	frames := chat.Turn("two calls")
	if got := budgets(frames, "used"); !slices.Equal(got, []int64{40_007, 41_007}) {
		t.Errorf("used: %v, want each call's own figure", got)
	}
	if got := budgets(frames, "total"); !slices.Equal(got, []int64{1_000_000}) {
		t.Errorf("total: %v, want the model's window", got)
	}
	for _, message := range []string{"/usage", "refuse"} {
		if got := budgets(chat.Turn(message), "used"); len(got) > 0 {
			t.Errorf("%s published %v", message, got)
		}
	}
	gate := mockapi.NewGate()
	defer gate.Release()
	a.api.Script("cut short", mockapi.Answer(mockapi.Text("half"), mockapi.Hold(gate)).WithUsage(late(42_000)))
	chat.Send("cut short")
	chat.WaitKind("stream_delta")
	chat.Abort()
	chat.WaitKind("complete")
	if got := budgets(chat.Frames(), "used"); got[len(got)-1] != 41_007 {
		t.Errorf("after Stop: %v", got)
	}
	a.Home.WaitGone(t, "--input-format")
	if stored := a.Get(t, "/api/providers/sessions/"+chat.Session+"/token-usage").Get("data"); stored.Get("[used,total]").Raw != "[41007,1000000]" {
		t.Errorf("stored: %s", stored)
	}
}

func TestATranscriptIsMeasuredAgainstItsOwnModel(t *testing.T) {
	a := shared(t)
	reply := row("assistant", "assistant", "a", "u", "hi")
	reply["message"] = map[string]any{"role": "assistant", "content": "hi", "model": "claude-haiku-4-5-20251001", "usage": map[string]int{
		"input_tokens": 10, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 49_990, "output_tokens": 0,
	}}
	id := a.transcript(t, "22222222-2222-4222-8222-222222222222", row("user", "user", "u", "", "hello"), reply)
	page := a.open(t, harness.Desktop, id)
	page.WaitFor(chip + `[title$="25% of 200,000"]`)
}

// The page asks for history as a turn ends, and shows a dash if that has no reading.
func TestANewChatsHistoryHasItsReadingAtOnce(t *testing.T) {
	a := shared(t)
	chat := a.Chat(t)
	live := budgets(chat.Turn("hello"), "used")
	a.Home.WaitGone(t, "--input-format")
	page := a.Get(t, "/api/providers/sessions/"+chat.Session+"/messages")
	if stored := page.Get("data.tokenUsage.used").Int(); stored != live[len(live)-1] {
		t.Errorf("the chip read %v, and history says %s", live, page)
	}
}

func TestNoReadingIsADash(t *testing.T) {
	a := shared(t)
	page := a.open(t, harness.Desktop, a.NewSession(t, a.Home.Project))
	page.ClickText(chip, "—")
	page.Wait(`/Total tokens used\s+—/.test(document.body.innerText)`)
}
