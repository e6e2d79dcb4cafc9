package conversation

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestHistoryAndSearchShowWhatWasSaidOnce(t *testing.T) {
	a := shared(t)
	a.api.Script("quokka", mockapi.Say("wombat"))
	chat := a.Chat(t)
	chat.Turn("quokka")
	chat.Turn("second")
	wantLines(t, a.history(t, chat.Session, mockapi.DefaultText),
		"user: quokka", "assistant: wombat", "user: second", "assistant: "+mockapi.DefaultText)

	_, found := a.Do(t, "GET", "/api/providers/search/sessions?q=wombat", nil)
	if n := strings.Count(found, `"snippet":"wombat"`); n != 1 {
		t.Errorf("search finds the reply %d times:\n%s", n, found)
	}
}

func TestAFallbackToAnotherModelIsShown(t *testing.T) {
	a := shared(t)
	a.api.ScriptFunc("fall-back", func(r mockapi.Request) mockapi.Reply {
		if r.Model == a.api.Requests("fall-back")[0].Model {
			return mockapi.Fail(400, "invalid_request_error", "not today")
		}
		return mockapi.Say("Standing in.")
	})
	chat := a.Chat(t)
	var live []string
	for _, frame := range chat.Turn("fall-back") {
		if strings.HasPrefix(frame.Get("content").Str, "Switched to") {
			live = append(live, frame.Get("id").Str)
		}
	}
	requests := a.api.Requests("fall-back")
	switched := "Switched to " + requests[len(requests)-1].Model
	wantLines(t, a.history(t, chat.Session, "Standing in."), "user: fall-back", "assistant: "+switched, "assistant: Standing in.")
	// The browser shows a live row and a stored one as one when their ids agree.
	if stored := a.History(t, chat.Session)[1].Get("id").Str; len(live) != 1 || live[0] != stored {
		t.Errorf("live %q, stored %q", live, stored)
	}
	page := a.open(t, harness.Desktop, chat.Session)
	page.Click(".kit-row-warn summary")
	page.WaitText(".kit-row-warn", "not today")
	page.Screenshot("fallback")
}

func TestAnEditedMessageReplacesItsTurn(t *testing.T) {
	a := shared(t)
	chat := a.Chat(t)
	edit := func(index int, text string) []string {
		a.api.Script(text, mockapi.Say("answer to "+text))
		anchor := a.History(t, chat.Session)[index].Get("transcriptAnchorId").Str
		chat.SendFrame("chat.edit-send", map[string]any{"anchorId": anchor, "content": text, "options": chat.Options})
		chat.WaitKind("complete")
		return a.history(t, chat.Session, "answer to "+text)
	}
	chat.Turn("one")
	chat.Turn("two")
	a.history(t, chat.Session, "two")
	wantLines(t, edit(2, "better two"), "user: one", "assistant: ", "user: better two", "assistant: answer to better two")
	wantLines(t, edit(0, "better one"), "user: better one", "assistant: answer to better one")
}

// transcript writes rows as a session that was held in a terminal, and returns its id.
func (a app) transcript(t *testing.T, id string, rows ...map[string]any) string {
	var text strings.Builder
	for i, row := range rows {
		row["sessionId"], row["cwd"], row["timestamp"] = id, a.Home.Project, fmt.Sprintf("2027-01-01T10:00:%02dZ", i)
		if err := json.NewEncoder(&text).Encode(row); err != nil {
			t.Fatal(err)
		}
	}
	a.Home.Write(t, a.transcriptOf(id), text.String())
	a.Get(t, "/api/projects") // it indexes new transcripts
	return id
}

func (a app) transcriptOf(id string) string {
	return ".claude/projects/" + regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(a.Home.Project, "-") + "/" + id + ".jsonl"
}

func row(kind, role, uuid, parent, text string) map[string]any {
	return map[string]any{"type": kind, "uuid": uuid, "parentUuid": parent, "message": map[string]any{"role": role, "content": text}}
}

func TestASteerIsShownAndFound(t *testing.T) {
	a := shared(t)
	queued := func(uuid, mode, text string) map[string]any {
		attachment := map[string]any{"type": "queued_command", "commandMode": mode, "prompt": text}
		return map[string]any{"type": "attachment", "uuid": uuid, "parentUuid": "u", "attachment": attachment}
	}
	id := a.transcript(t, "44444444-4444-4444-8444-444444444444", row("user", "user", "u", "", "start it"),
		queued("n", "task-notification", "a numbat notice"), queued("s", "prompt", "mind the numbat"), row("assistant", "assistant", "a", "s", "Minded."))
	wantLines(t, a.history(t, id, "Minded."), "user: start it", "assistant: a numbat notice", "user: mind the numbat", "assistant: Minded.")

	_, found := a.Do(t, "GET", "/api/providers/search/sessions?q=numbat", nil)
	if !strings.Contains(found, `"role":"user","snippet":"mind the numbat"`) || !strings.Contains(found, `"role":"assistant","snippet":"a numbat notice"`) {
		t.Errorf("search finds:\n%s", found)
	}
}

func TestSearchFindsATasksReportWithoutItsMarkup(t *testing.T) {
	a := shared(t)
	a.transcript(t, "55555555-5555-4555-8555-555555555555", row("user", "user", "u", "", "look around"),
		row("user", "user", "n", "u", "<task-notification>\n<task-id>a92e8</task-id>\n<status>completed</status>\n"+
			"<summary>Agent finished</summary>\n<note>For the model</note>\n<result>One platypus</result>\n</task-notification>"))

	_, found := a.Do(t, "GET", "/api/providers/search/sessions?q=platypus", nil)
	if !strings.Contains(found, `"role":"assistant","snippet":"Agent finished One platypus"`) {
		t.Errorf("search finds:\n%s", found)
	}
}

func TestBookkeepingAndFillersAreNotShown(t *testing.T) {
	a := shared(t)
	filler := map[string]any{"role": "assistant", "model": "<synthetic>", "content": "No response requested."}
	id := a.transcript(t, "11111111-1111-4111-8111-111111111111",
		row("user", "user", "u1", "", "start it"),
		row("assistant", "assistant", "a1", "u1", "started"),
		row("user", "user", "u2", "a1", "meanwhile"),
		row("assistant", "assistant", "a2", "u2", "answered"),
		row("user", "user", "n", "a2", "<task-notification><summary>done</summary></task-notification>"),
		row("ledger-of-the-future", "user", "f", "n", "a ghost"),
		row("user", "user", "c", "f", "<local-command-caveat>for the model</local-command-caveat>"),
		row("user", "user", "e", "c", "<local-command-stderr>no such thing</local-command-stderr>"),
		map[string]any{"type": "assistant", "uuid": "s", "parentUuid": "e", "message": filler},
		row("user", "user", "u3", "s", "mistyped"),
		row("user", "user", "u4", "s", "edited"),
		row("assistant", "assistant", "a4", "u4", "better"),
	)
	wantLines(t, a.history(t, id, "edited"),
		"user: start it", "assistant: started", "user: meanwhile", "assistant: answered",
		"assistant: done", "assistant: no such thing", "user: edited", "assistant: better")
}
