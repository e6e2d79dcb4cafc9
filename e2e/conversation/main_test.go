// Package conversation tests what a chat shows: history, compaction, the token chip and slash commands.
// With E2E_STOCK=1 the tests run on an unpatched CloudCLI, where all but the one for other providers fail.
package conversation

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestMain(m *testing.M) { harness.Main(m) }

type app struct {
	*harness.Server
	api *mockapi.Server
}

var shared = harness.Shared(launch)

func launch(t testing.TB) app {
	home, api := harness.NewCloudCLIHome(t)
	if os.Getenv("E2E_STOCK") != "" {
		return app{home.StartStock(t), api}
	}
	home.Install(t, "cloudcli-models", "cloudcli-worktrees")
	return app{home.Launch(t), api}
}

// said is each text among messages, as "role: content".
func said(messages []gjson.Result) []string {
	var lines []string
	for _, m := range messages {
		if m.Get("kind").Str == "text" {
			lines = append(lines, m.Get("role").Str+": "+m.Get("content").Str)
		}
	}
	return lines
}

// history is what a reload shows, once the CLI has written all of it and gone.
func (a app) history(t *testing.T, session, last string) []string {
	t.Helper()
	a.Home.WaitGone(t, "--input-format")
	var lines []string
	harness.Eventually(t, "history with "+last, func() bool {
		lines = said(a.History(t, session))
		return strings.Contains(strings.Join(lines, "\n"), last)
	})
	return lines
}

// wantLines checks that each line starts as the wanted one does.
func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if strings.HasPrefix(got[i], want[i]) {
			got[i] = want[i]
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// open shows a chat in a tab, and fails the test if a feature reports a fault there.
func (a app) open(t *testing.T, view harness.View, session string) *harness.Page {
	t.Helper()
	a.SaveTools(t)
	page := a.Open(t, view, "/session/"+session)
	page.WaitFor(harness.Composer)
	t.Cleanup(func() {
		for _, text := range append(page.Errors(), a.Output()) {
			// A reload can cut a request off.
			if strings.Contains(text, "own behaviour stands") && !strings.Contains(text, "Failed to fetch") {
				t.Errorf("a feature failed: %s", text)
			}
		}
	})
	return page
}
