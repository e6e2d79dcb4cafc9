package alert

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

func TestFindingsGoOutOfDate(t *testing.T) {
	home := t.TempDir()
	s := settings.FromEnviron([]string{"HOME=" + home})
	transcripttest.Append(t, filepath.Join(home, ".claude", "projects", "-src", "one.jsonl"), transcripttest.Reply{Read: 450_000})
	for _, c := range []struct {
		found, asked time.Duration // after 10:00
		session      string
		want         int
	}{
		{0, 50 * time.Minute, "one", 1},
		{0, time.Minute, "another", 0},
		{0, 70 * time.Minute, "one", 0},
		{14*time.Hour - time.Minute, 14 * time.Hour, "one", 0},
	} {
		if err := Sync(t.Context(), s, "one", transcripttest.Start.Add(c.found)); err != nil {
			t.Fatal(err)
		}
		if got := loadFindings(state.For(s), c.session, transcripttest.Start.Add(c.asked)); len(got.Alerts) != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestNotificationIsInTheTerminalsDialect(t *testing.T) {
	for environ, want := range map[string]string{
		"TERM_PROGRAM=ghostty":   "\x1b]777;notify;Claude Code;news\a",
		"TERM_PROGRAM=WezTerm":   "\x1b]777;notify;Claude Code;news\a",
		"TERM_PROGRAM=iTerm.app": "\x1b]9;news\a",
		"TERM=xterm-kitty":       "\x1b]99;;news\a",
		"TERM_PROGRAM=tmux":      "\x1b]777;notify;Claude Code;news\a\a",
	} {
		if got := notification(settings.FromEnviron([]string{environ}), "news"); got != want {
			t.Errorf("%s: got %q", environ, got)
		}
	}
}
