package cards

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRearrange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "panel.json")
	for _, step := range [][2]string{
		{"top Plan", "Cards: plan, session, turns, machine, savings, today, sessions, days, projects. The sidebar opens with each"},
		{"up plan", "Cards: plan, session, turns,"},
		{"down session", "Cards: plan, turns, session, machine,"},
		{"bottom turns", "days, projects, turns."},
		{"hide mac", "Cards: plan, session, savings, today, sessions, days, projects, turns. Hidden: machine."},
		{"show machine", "Cards: plan, session, machine,"},
		{"unpin", "opens when asked"},
		{"reset", "Cards: session, turns, machine, plan, savings, today, sessions, days, projects. The sidebar opens when asked"},
		{"pin", "opens with each session"},
	} {
		_, err := Rearrange(path, strings.Fields(step[0]))
		if saved, _ := LoadArrangement(path); err != nil || !strings.Contains(saved.String(), step[1]) {
			t.Errorf("after %q: %v, %v", step[0], saved, err)
		}
	}
	for _, wrong := range []string{"hide", "hide turnips", "lift turns", "pin turns now"} {
		if _, err := Rearrange(path, strings.Fields(wrong)); err == nil {
			t.Errorf("%q is accepted", wrong)
		}
	}
}

func TestRearrangeRespectsTheFile(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "dotfile"), filepath.Join(dir, "panel.json")
	os.Symlink(target, link)
	for _, invalid := range []string{`{"hidden":["turns"],}`, `{"hiden":["turns"]}`, `{"hidden":["turnips"]}`, `{} {"unpinned":true}`} {
		os.WriteFile(target, []byte(invalid), 0o600)
		_, err := Rearrange(link, []string{"unpin"})
		if text, _ := os.ReadFile(target); err == nil || !strings.Contains(err.Error(), link) || string(text) != invalid {
			t.Errorf("%s became %s, with %v", invalid, text, err)
		}
	}
	os.WriteFile(target, []byte("\ufeff{\r\n\"hidden\": [\" Days \"]\r\n}"), 0o600)
	Rearrange(link, []string{"hide", "plan"})
	saved, _ := LoadArrangement(target)
	if info, _ := os.Stat(target); !strings.Contains(saved.String(), "Hidden: days, plan.") || info.Mode().Perm() != 0o600 {
		t.Errorf("the link's target is %v, mode %v", saved, info.Mode())
	}
}
