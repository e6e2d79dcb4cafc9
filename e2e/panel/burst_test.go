package panel_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

// useBurst installs a stand-in for Claude Burst's dashboard, and one for the program that opens a browser.
func useBurst(t *testing.T, home *harness.Home, dashboard http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(dashboard)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	home.Write(t, ".config/claude-burst/config.json", fmt.Sprintf(`{"admin_listen":%q,"console_listen":%q}`, server.Listener.Addr(), console))
	for _, opener := range []string{"bin/open", "bin/xdg-open"} {
		home.Write(t, opener, "#!/bin/sh\necho \"$1\" >>\"$HOME/opened\"\ntest ! -e \"$HOME/no-browser\"\n")
	}
	home.Write(t, "opened", "")
	return server
}

// console is only ever handed to the stand-in for a browser.
const console = "127.0.0.1:1"

func TestBurst(t *testing.T) {
	home, _ := newClaudeHome(t)
	const session = "0f8fad5b-d9cb-469f-a165-70867728950e"
	ago := func(minutes int) time.Time { return time.Now().Add(-time.Duration(minutes) * time.Minute) }
	for i, usd := range []float64{1, 2, 4} {
		spend(t, home, session, home.Project, ago(30-10*i), usd)
	}
	without := home.MustRun(t, "cloudcli-panel", "--session", session)
	wantAll(t, without, "$7.00 · ")
	wantNone(t, without, "Burst", "compaction")

	var isDown atomic.Bool
	// The track begins in the one hour that is of the same day in every zone that newHome picks.
	server := useBurst(t, home, func(w http.ResponseWriter, r *http.Request) {
		if isDown.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, map[string]string{
			"/api/mod": `{"version":"0.21.0","route":"SECONDARY","problems":[{"severity":"warn","title":"Key \u001b[2J expires soon"}],
				"session":{"context":120000,"raw":310000,"compact_at":300000,"learned":true,"state":"summarising",
				"parts":[{"name":"Tool results","tokens":90000},{"name":"System","tokens":30000}]}}`,
			"/api/state": `{"context":{"window_days":30,"compaction_stats":{"compactions":4,"saved_usd":50,"summary_usd":6,"rewrite_usd":4,"net_usd":40,
				"tokens_not_resent":250000000,"largest_before":296000,"largest_after":64000},"overflow_stats":{"requests":3,"list_usd":5,"paid_usd":1},
				"compaction_strategies":{"fixed_at":300000,"default_at":950000,"default":{"usd":90},"fixed":{"usd":60},"actual":{"usd":55},
				"track":{"since":"2026-10-08T10:30:00Z","requests":900,"planned":{"usd":20},"actual":{"usd":21}}}}}`,
		}[r.URL.Path])
	})
	var log strings.Builder
	for _, event := range []struct {
		at     time.Time
		fields string
	}{
		{ago(25), `"note":"compaction summary","api_equivalent_usd":0.42`},
		{ago(20), `"compacted_messages":80`},
		{ago(10), `"slot":"secondary","model":"glm-5","output_tokens":400000`},
	} {
		fmt.Fprintf(&log, `{"time":%q,"session_id":%q,"duration_ms":9000,%s}`+"\n", event.at.Format(time.RFC3339), session, event.fields)
	}
	home.Write(t, ".config/claude-burst/metrics.jsonl", log.String())

	claude := openPane(t, home, 180, 130, "claude", "--session-id", "1"+session[1:])
	claude.WaitFor(`Burst +secondary · 0\.21\.0`, `http://127\.0\.0\.1:\d+`, "Key �.2J expires soon", "Burst savings")

	panel := openPane(t, home, 58, 130, "cloudcli-panel", "--session", session)
	panel.WaitFor(
		`\$3\.00 · `, `3 +glm-5\* .* \* │\n│ 2 .*\n│ ── compaction finished \(\$0\.42\).*\n│ ── compaction started.*\n│ 1 `,
		"Tool results 90k", `compacts at 300k \(learned\)`, "uncompacted 310k", "compacting…", "Tool results: 75% of the context",
		`net saving +\$40\.00`, `for each +\$10\.00`, "296k → 64k", `saving +\$35\.00`, "Since 8 Oct", `as predicted +\$20\.00`, `net saving +\$4\.00`,
		"1 request to the")

	t.Log("v opens the dashboard, or the support console when that is down")
	var opened string
	press := func(p pane, want string) {
		t.Helper()
		p.Keys("v")
		opened += want + "\n"
		harness.Eventually(t, "a browser at "+want, func() bool { return home.Read(t, "opened") == opened })
	}
	press(panel, server.URL)
	const promptHasTheKeys = `shift\+tab to cycle`
	claude.WaitFor(promptHasTheKeys)
	claude.click("This session")
	claude.WaitFor("!" + promptHasTheKeys)
	press(claude, server.URL)
	isDown.Store(true)
	home.Write(t, "no-browser", "")
	for _, p := range []pane{panel, claude} {
		press(p, "http://"+console)
		p.WaitFor("no browser opened")
	}
}

func TestSilentBurstDelaysNothing(t *testing.T) {
	home := newHome(t)
	useBurst(t, home, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	spend(t, home, "s", "/src/shop", time.Now(), 1)
	panel := openPane(t, home, 58, 60, "cloudcli-panel", "--session", "s")
	panel.WaitFor("live", "1 reply")
	spend(t, home, "s", "/src/shop", time.Now(), 1)
	panel.WaitFor("2 replies", "Burst +not answering", "timed out")
}
