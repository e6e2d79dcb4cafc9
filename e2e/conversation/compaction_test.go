package conversation

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const (
	summary = "<summary>The **gist**. <img src=x onerror=\"window.hacked=1\"></summary>"
	kitRow  = ".kit-row"
)

func TestACompactionIsOneRowWhileItRunsAndAfter(t *testing.T) {
	a := shared(t)
	gate := mockapi.NewGate()
	defer gate.Release()
	a.api.Script(mockapi.Compaction, mockapi.Answer(mockapi.Hold(gate), mockapi.Text(summary)))
	a.api.Script("long talk", mockapi.Say("a long reply").WithUsage(mockapi.Usage{Input: 2, CacheRead: 41_000}))
	chat := a.Chat(t)
	chat.Turn("long talk")
	page := a.open(t, harness.Desktop, chat.Session)
	page.WaitText(chip, "41K")

	page.Send("/compact ")
	page.WaitText(kitRow, "Compacting conversation…")
	page.Reload()
	page.Wait(`document.querySelector(".kit-row-bar").ariaValueNow >= 1`)
	page.Screenshot("compacting")
	gate.Release()

	for range 2 {
		page.WaitText(kitRow, "Compacted · manual · 41k → ")
		page.Wait(`/^\d\.\dK/.test(document.querySelector('` + chip + `').innerText)`)
		page.Click(kitRow + " summary")
		page.WaitText(kitRow+" strong", "gist")
		if rows := page.Texts(kitRow); len(rows) != 1 || page.Eval("!!window.hacked").Bool() {
			t.Errorf("rows: %q", rows)
		}
		page.Screenshot("compacted")
		wantLines(t, a.history(t, chat.Session, "Compacted"),
			"user: long talk", "assistant: a long reply", "user: /compact", "assistant: Compacted · manual")
		page.Reload()
	}
}

func TestAnAutomaticCompaction(t *testing.T) {
	a := shared(t)
	a.api.Script(mockapi.Compaction, mockapi.Say(summary))
	a.api.Script("fill it", mockapi.Say("full").WithUsage(mockapi.Usage{Input: 2, CacheRead: 990_000}))
	a.api.Script("go on", mockapi.Say("went on"))
	chat := a.Chat(t)
	chat.Turn("fill it")
	wantLines(t, said(chat.Turn("go on")),
		"assistant: Compacting conversation…", "assistant: Compacted · auto · 990k → ", "assistant: went on")
	wantLines(t, a.history(t, chat.Session, "went on"),
		"user: fill it", "assistant: full", "user: go on", "assistant: Compacted · auto · 990k → ", "assistant: went on")
	if folded := a.History(t, chat.Session)[3].Get("kit.summary").Str; !strings.Contains(folded, "**gist**") {
		t.Errorf("the summary is %q", folded)
	}
}

func TestACompactionThatFailsOrIsStoppedSaysSo(t *testing.T) {
	a := shared(t)
	chat := a.Chat(t)
	chat.Turn("hello")
	page := a.open(t, harness.PhoneDark, chat.Session)

	a.api.Script(mockapi.Compaction, mockapi.Fail(400, "invalid_request_error", "no room"))
	page.Send("/compact ")
	page.WaitText(kitRow, "Compaction failed · API Error: 400 no room")
	a.history(t, chat.Session, "no room")

	gate := mockapi.NewGate()
	defer gate.Release()
	a.api.Script(mockapi.Compaction, mockapi.Answer(mockapi.Hold(gate), mockapi.Text(summary)))
	page.Send("/compact ")
	gate.Wait(t)
	page.WaitText(kitRow, "Compacting")
	page.Screenshot("compacting-phone")
	chat.Abort()
	page.WaitText(kitRow, "Compaction stopped")
	a.history(t, chat.Session, "Compaction stopped")

	// The next turn ends by merging history with the live rows.
	a.api.Script("once more", mockapi.Say("still here"))
	page.Send("once more")
	a.history(t, chat.Session, "still here")
	page.WaitText(".chat-message", "still here")
	page.Wait(`document.querySelectorAll(".kit-row").length === 2`)
	wantLines(t, page.Texts(kitRow), "Compaction failed", "Compaction stopped")
}
