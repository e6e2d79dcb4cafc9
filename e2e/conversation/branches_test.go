package conversation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const split = "assistant: This conversation split in two"

// tree reads "u2<a1" as a prompt below a1, typed in a terminal, and "e2<a1" as one from CloudCLI. An "a" is a reply and an "s" a note.
// "at:a1" is a process's mark of where it has got to, and "rewind:a1" the mark of a rewind.
func tree(words string) (rows []map[string]any) {
	id := func(name string) string { return fmt.Sprintf("00000000-0000-4000-8000-%012x", name) }
	for word := range strings.FieldsSeq(words) {
		if mark, leaf, isMark := strings.Cut(word, ":"); isMark {
			rows = append(rows, map[string]any{"type": "last-prompt", "leafUuid": id(leaf), "explicit": mark == "rewind"})
			continue
		}
		name, parent, hasParent := strings.Cut(word, "<")
		r := row("user", "user", id(name), id(parent), "<"+name+">")
		r["entrypoint"] = "cli"
		switch name[0] {
		case 'e':
			r["entrypoint"] = "sdk-ts"
		case 'a':
			content := []any{map[string]any{"type": "text", "text": "<" + name + ">"}}
			r["type"], r["message"] = "assistant", map[string]any{"id": name, "role": "assistant", "model": "claude-sonnet-5", "content": content}
		case 's':
			r["type"], r["subtype"] = "system", "turn_duration"
			delete(r, "message")
		}
		if !hasParent {
			r["parentUuid"] = nil
		}
		rows = append(rows, r)
	}
	return rows
}

func TestHistoryIsWhatTheNextRequestHolds(t *testing.T) {
	a := shared(t)
	const start, two, three = "u1 a1<u1 ", "u2<a1 a2<u2 ", "u3<a1 a3<u3 "
	names := regexp.MustCompile(`<[uea]\d>`)
	for _, c := range []struct{ name, rows, want, lost string }{
		{"every row twice", start + two + "at:a2 " + start + two + "at:a2", "u1 a1 u2 a2", ""},
		{"each row twice in turn", "u1 u1 a1<u1 a1<u1 u2<a1 u2<a1 a2<u2 a2<u2", "u1 a1 u2 a2", ""},
		{"the first turn again", start + two + start, "u1 a1", "u2 a2"},
		{"an edit", start + "s1<a1 u2<s1 a2<u2 at:a2 e3<a1 a3<e3 at:a3", "u1 a1 e3 a3", ""},
		{"an edit whose process was killed", start + two + "at:a2 e3<a1 a3<e3", "u1 a1 u2 a2", "e3 a3"},
		{"a rewind", start + two + "at:a2 u3<a1 rewind:no a3<u3", "u1 a1 u3 a3", ""},
		{"a rewind that is marked after the reply", start + two + three + "rewind:no", "u1 a1 u3 a3", ""},
		{"a rewind to the start", start + "u3 rewind:no a3<u3", "u3 a3", ""},
		{"a rewind and nothing more", start + two + "rewind:a1", "u1 a1", ""},
		{"a prompt withdrawn by Esc", start + "u2<a1 " + three, "u1 a1 u3 a3", ""},
		{"two terminals", start + "at:a1 " + two + three, "u1 a1 u3 a3", "u2 a2"},
		{"the earlier one exits last", start + two + three + "at:a3 at:a2", "u1 a1 u2 a2", "u3 a3"},
		{"an idle one exits last", start + two + "at:a2 at:a1", "u1 a1 u2 a2", ""},
		{"one only looked in, and exits last", start + "u2<a1 s2<u2 a2<u2 at:a2 at:s2", "u1 a1 u2", "a2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			id := a.transcript(t, newID(), tree(c.rows)...)
			var shown, lost string
			for _, m := range a.History(t, id) {
				if m.Get("kit").Exists() {
					lost += m.Get("kit.details.text").Str
				} else {
					shown += m.Get("content").Str
				}
			}
			a.api.Script(id)
			a.Home.MustRun(t, "claude", "-p", "--resume", id, id)
			var sent string
			for _, content := range a.api.Requests(id)[0].Body.Get("messages.#.content").Array() {
				sent += content.Str + content.Get("#.text").String()
			}
			list := func(text string) string {
				return strings.NewReplacer("<", "", ">", "").Replace(strings.Join(names.FindAllString(text, -1), " "))
			}
			if list(shown) != c.want || list(sent) != c.want || list(lost) != c.lost {
				t.Errorf("shown %q, sent %q, lost %q", list(shown), list(sent), list(lost))
			}
		})
	}
}

func TestAResumeThatLeavesOutThinkingIsNoFork(t *testing.T) {
	a := shared(t)
	a.api.ScriptFunc("only-think", func(r mockapi.Request) mockapi.Reply {
		if r.Contains("and-now") {
			return mockapi.Say("Thought.")
		}
		return mockapi.Answer(mockapi.Thinking("hm"))
	})
	chat := a.Chat(t)
	chat.Turn("only-think")
	a.history(t, chat.Session, "only-think")
	chat.Turn("and-now")
	wantLines(t, a.history(t, chat.Session, "Thought."), "user: only-think", "user: and-now", "assistant: Thought.")
}

func TestAForkIsShownAndARewindIsNot(t *testing.T) {
	a := desk(t)
	term := a.terminal(t)
	var want []string
	// More than a page, so that the open tab cannot simply load it all again.
	for i := range 11 {
		prompt := fmt.Sprintf("question-%c", 'a'+i)
		term.ask(prompt)
		want = append(want, "user: "+prompt, "assistant: re "+prompt)
	}
	term.ask("a-mistake")
	term.Say("/rewind")
	term.WaitFor("Rewind")
	term.Keys("Up")
	term.WaitFor("❯ a-mistake\n.*\n+ +\\(current\\)")
	term.Keys("Enter")
	term.WaitFor("Restore conversation")
	term.Keys("Enter")
	term.WaitFor("─\n❯.a-mistake")
	term.Keys("C-u")
	term.ask("put-right")
	harness.Eventually(t, "the mark of the rewind", func() bool {
		return a.Home.Run(t, "grep", "-rq", "--include", term.session+".jsonl", `"explicit":true`, a.Home.Path(".claude/projects")).Code == 0
	})
	want = append(want, "user: put-right", "assistant: re put-right")
	wantLines(t, a.history(t, term.session, "re put-right"), want...)

	a.api.Script("from-a-script", mockapi.Answer(mockapi.Bash("echo done")), mockapi.Say("The script is done."))
	a.Home.MustRun(t, "claude", "-p", "--resume", term.session, "from-a-script")
	page := a.open(t, harness.Desktop, term.session)
	page.WaitText(".chat-message", "The script is done.")
	term.ask("back-at-the-desk")
	term.exit()
	want = append(want, split, "user: back-at-the-desk", "assistant: re back-at-the-desk")
	wantLines(t, a.history(t, term.session, "re back-at-the-desk"), want...)

	page.WaitText(".kit-row-warn", "no longer remembers “from-a-script”")
	if slices.ContainsFunc(page.Texts(".chat-message.assistant"), func(text string) bool { return strings.Contains(text, "The script is done.") }) {
		t.Error("the lost reply is still part of the conversation")
	}
	page.Click(".kit-row-warn summary")
	page.WaitText(".kit-row-body", "Claude: The script is done.")
	page.Screenshot("fork")

	a.api.Script("what-now")
	a.ChatIn(t, term.session).Turn("what-now")
	if sent := a.api.Requests("what-now")[0]; !sent.Contains("back-at-the-desk") || sent.Contains("from-a-script") || sent.Contains("a-mistake") {
		t.Errorf("the model was sent %s", sent.Body.Get("messages"))
	}
}
