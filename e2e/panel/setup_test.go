// Package panel_test runs cloudcli-panel, and its plugin inside the real Claude Code under tmux.
package panel_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/mod"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func TestMain(m *testing.M) { harness.Main(m) }

// newHome has the plugin, and a time zone in which it is early afternoon, so that no test meets midnight.
func newHome(t testing.TB) *harness.Home {
	home := harness.NewHomeNamed(t, "it's a home")
	home.Env["TZ"] = fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-13)
	home.Install(t, "cloudcli-panel")
	for _, file := range mod.Files(settings.FromEnviron(home.Environ()), home.Path("bin")) {
		home.Write(t, file.Path, string(file.Data))
	}
	return home
}

func newClaudeHome(t testing.TB) (*harness.Home, *mockapi.Server) {
	home, api := newHome(t), mockapi.Start(t)
	home.UseClaude(t, api)
	return home, api
}

// spend appends to a session a reply that cost usd: Sonnet 5's output is $10 for a million tokens.
func spend(t testing.TB, home *harness.Home, session, directory string, at time.Time, usd float64) {
	t.Helper()
	transcripttest.Append(t, home.Path(".claude", "projects", transcript.FolderName(directory), session+".jsonl"), transcripttest.Reply{
		Session: session, Directory: directory, Model: "claude-sonnet-5", After: at.Sub(transcripttest.Start), Output: int(math.Round(usd * 1e5)),
	})
}

// workWeek is seven days with a mean of $10 and a standard deviation of $1. Each is two
// sessions, one early and one late, so that half of a typical day has passed by now.
func workWeek(t testing.TB, home *harness.Home) {
	for i, usd := range []float64{9, 11, 9, 11, 9, 11, 10} {
		for _, hours := range []time.Duration{-4, 4} {
			spend(t, home, fmt.Sprintf("day%d%d", i, hours), "/src/shop", time.Now().AddDate(0, 0, -i-1).Add(hours*time.Hour), usd/2)
		}
	}
}

func wantAll(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNone(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
