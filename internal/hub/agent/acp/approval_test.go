package acp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// cards words each ask as it last stood: what the page is given, with " | " between the parts.
func (b *bench) cards() (cards []string) {
	at := map[string]int{}
	for _, e := range b.events {
		if e.Ask == nil {
			continue
		}
		parts := []string{e.Ask.Title}
		add := func(words ...string) {
			if part := strings.TrimSpace(strings.Join(words, " ")); part != "" {
				parts = append(parts, part)
			}
		}
		add(e.Ask.Tool.Subject)
		for _, file := range e.Ask.Files {
			_, lines, _ := strings.Cut(file.Diff, "@@\n")
			add(file.Verb, file.Path, lines+file.Note)
		}
		for _, detail := range e.Ask.Details {
			add(detail.Label, detail.Text)
		}
		add(e.Ask.Note)
		if e.Kind == agent.Asked {
			at[e.ID], cards = len(cards), append(cards, "")
		}
		cards[at[e.ID]] = strings.Join(parts, " | ")
	}
	return cards
}

// The captures are of Gemini CLI 0.72.0, codex-acp 2.14.1 and OpenCode 1.19.5.
func TestCapturedApprovalsAreShownWhole(t *testing.T) {
	const (
		command     = "echo 'step: one' && echo checking the build of everything in this folder before the release goes out\ntouch UNSEEN.txt"
		noArguments = " | The agent sent this description, and not the call's own arguments."
	)
	for name, want := range map[string][]string{
		"gemini": {
			"Allow Shell? | " + command + " | [in sub] (Check)",
			"Allow Edit? | Writing to a.txt | Edit /home/dev/repo/a.txt -one\n-two\n-three\n-two\n+new",
			"Allow db: run? | select 1 | [target: production] Only reads" + noArguments,
			`Allow Fetch? | Processing URLs and instructions from prompt: "Read ` + strings.Repeat("this page with care ", 4) + `this page wi..."` + noArguments,
		},
		"codex": {
			"Allow Shell? | " + command + " | cwd /home/dev/repo/sub",
			"Allow Edit? | Edit files | Edit /home/dev/repo/a.txt  one\n-two\n+2\n three | Create /home/dev/repo/empty.txt | " +
				"Delete /home/dev/repo/gone.txt -one\n-two\n-three\n-two | Create /home/dev/repo/new.txt +hello | " +
				"Move /home/dev/repo/old.txt | Move to /home/dev/repo/sub/moved.txt -one\n+1\n two",
			"Allow db? | db: run | server db | tool run | arguments.command select 1 | arguments.description Only reads | arguments.target production",
			"Allow Shell? | cat a.txt | Path /home/dev/repo/a.txt | cwd /home/dev/repo | Read file '/home/dev/repo/a.txt'",
		},
		"opencode": {
			"Allow bash? | " + command + " | Path /home/dev/repo/sub | description Check | workdir /home/dev/repo/sub",
			"Allow edit? | Edit /home/dev/repo/b.txt  one\n-two\n+2\n three\n-two\n+2 | replaceAll true",
			"Allow db_run? | command select 1 | description Only reads | target production", // they follow the request
		},
	} {
		b := newBench(t, Config{}, agent.ModeAsk, 99)
		b.play(t, name+"-approvals")
		if diff := cmp.Diff(want, b.cards()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnApprovalSaysWhatHappensToEachFile(t *testing.T) {
	dir := t.TempDir()
	old, absent := filepath.Join(dir, "old.txt"), filepath.Join(dir, "absent.txt")
	if err := os.WriteFile(old, []byte("old\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	at := func(paths ...string) (locations []object) {
		for _, path := range paths {
			locations = append(locations, object{"path": path})
		}
		return locations
	}
	hunk := func(before, after any, kind string) object {
		return object{"type": "diff", "path": old, "oldText": before, "newText": after, "_meta": object{"kind": kind}}
	}
	long := strings.Repeat("x", agent.MaxOutput)
	for want, call := range map[string]object{
		"Replace /old.txt -old\n+new":           {"rawInput": object{"path": old, "content": "new\n"}},
		"Replace /old.txt -old\n+relative":      {"rawInput": object{"path": "old.txt", "content": "relative\n"}, "locations": at(old)},
		"Append to /old.txt +new":               {"rawInput": object{"path": old, "content": "new\n", "mode": "append"}},
		"Create /absent.txt +new":               {"rawInput": object{"path": absent, "content": "new\n"}},
		"+new\nWhat this replaces is not shown": {"rawInput": object{"path": dir, "content": "new\n"}},
		"content real | new_string decoy":       {"rawInput": object{"path": old, "content": "real", "new_string": "decoy"}},
		"+a\n\\ No newline at end of file":      {"rawInput": object{"path": old, "old_string": "a\n", "new_string": "a"}},
		"+" + long + "middle" + long:            {"rawInput": object{"path": absent, "content": long + "middle" + long}},
		"Replace /old.txt -old\n+added":         {"content": []object{hunk(nil, "added\n", "add")}},
		"-a\n+b\n@@ -1 +1 @@\n-c\n+d":           {"content": []object{hunk("a\n", "b\n", "update"), hunk("c\n", "d\n", "update")}},
		"Path /absent.txt The agent sent no":    {"content": []object{hunk("a\n", "b\n", "update")}, "locations": at(absent, old)},
		"Empty or delete /old.txt -old":         {"content": []object{hunk("old\n", "", "")}},
		"Edit /old.txt -ol":                     {"content": []object{hunk("ol", "", "")}},
		"Delete /old.txt | Delete /absent.txt":  {"kind": "delete", "locations": at(old, absent)},
		"*** a patch as text":                   {"rawInput": "*** a patch as text"},
	} {
		if call["kind"] == nil {
			call["kind"] = "edit"
		}
		b := newBench(t, Config{}, agent.ModeAsk, 1)
		frame, _ := json.Marshal(object{"id": 1, "method": "session/request_permission", "params": object{"toolCall": call}})
		b.line(string(frame))
		if got := strings.ReplaceAll(b.cards()[0], dir, ""); !strings.Contains(got, want) {
			t.Errorf("got %.200q, want %.200q", got, want)
		}
	}
}

func TestAQuestionIsShownWhole(t *testing.T) {
	b, long := newBench(t, Config{}, agent.ModeAsk, 1), strings.Repeat("and more ", 20)
	b.line(`{"id":1,"method":"elicitation/create","params":{"message":"One\nTwo","requestedSchema":{"properties":` +
		`{"q":{"type":"string","oneOf":[{"const":"a","description":"` + long + `"}]}}}}}`)
	if ask := b.asks()[0]; ask.Questions[0].Choices[0].Detail != long || ask.Details[0].Text != "One\nTwo" {
		t.Errorf("got %+v", ask)
	}
}
