package split

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// standIn puts a script in place of osascript, and returns its folder.
func standIn(t *testing.T, script string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "osascript"), []byte("#!/bin/sh\ncd \"${0%/*}\"\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return dir
}

func TestGhosttySplitEndsAtItsShare(t *testing.T) {
	// A window of 200 columns, each 8 pixels wide.
	dir := standIn(t, `case "$4" in
	"") printf %s "$3" >command; echo 800 >pixels; echo terminal-1 ;;
	resize_split:right,*) [ "$3" = terminal-1 ] && echo $(($(cat pixels) + ${4#*,})) >pixels ;;
	esac`)
	columns := func() int {
		text, err := os.ReadFile(filepath.Join(dir, "pixels"))
		if err != nil {
			return 200
		}
		pixels, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		return pixels / 8
	}
	if err := Ghostty(t.Context(), columns, 30, []string{"/my bin/panel", "--pid", "7"}); err != nil {
		t.Fatal(err)
	}
	if got := columns(); got < 138 || got > 142 {
		t.Errorf("Claude Code is left %d of 200 columns, want 140", got)
	}
	if command, _ := os.ReadFile(filepath.Join(dir, "command")); string(command) != `'/my bin/panel' '--pid' '7'` {
		t.Errorf("the split runs %s", command)
	}
}

func TestGhosttyRefusalSaysWhatIsNeeded(t *testing.T) {
	standIn(t, "echo 'Not authorized to send Apple events to Ghostty. (-1743)' >&2; exit 1")
	err := Ghostty(t.Context(), func() int { return 0 }, 30, []string{"panel"})
	if err == nil || !strings.Contains(err.Error(), "-1743") || !strings.Contains(err.Error(), "Automation") {
		t.Errorf("got %v", err)
	}
}
