package tab

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
)

// withProxy sets a proxy up under the names that start with prefix.
func withProxy(t *testing.T, prefix string) (*litellmtest.Proxy, *settings.Settings) {
	t.Parallel()
	proxy := litellmtest.Start(t)
	token := map[string]string{"LITELLM": "LITELLM_TOKEN=", "ANTHROPIC": "ANTHROPIC_AUTH_TOKEN="}[prefix]
	return proxy, newHome(t, nil, prefix+"_BASE_URL="+proxy.URL, token+litellmtest.MemberToken)
}

// refresh runs some minutes after the sample's moment, and returns what is then on disk.
func refresh(t *testing.T, s *settings.Settings, minutes int) (doc *Document, html string, failure error) {
	t.Helper()
	files, now := PluginFiles(s), litellmtest.Now.Add(time.Duration(minutes)*time.Minute)
	_, failure = Refresh(t.Context(), s, Request{Files: files, Now: now})
	doc, err := files.Read()
	if err != nil {
		t.Fatalf("%v, after %v", err, failure)
	}
	os.Chtimes(files.Page, doc.GeneratedAt, doc.GeneratedAt)
	text, _ := os.ReadFile(files.Page)
	return doc, string(text), failure
}

func answerAll(proxy *litellmtest.Proxy, status int) {
	proxy.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Retry-After", "3600")
		http.Error(w, "<html>no</html>", status)
		return true
	})
}

func TestEverythingWrittenIsPrivate(t *testing.T) {
	proxy, s := withProxy(t, "LITELLM")
	refresh(t, s, 0)
	os.Chmod(PluginFiles(s).Page, 0o644)
	refresh(t, s, 1)
	expectPrivate := func() {
		filepath.WalkDir(s.Home(), func(path string, entry fs.DirEntry, _ error) error {
			if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			text, _ := os.ReadFile(path)
			for _, secret := range proxy.Secrets() {
				if strings.Contains(string(text), secret) {
					t.Errorf("%s holds %s", path, secret)
				}
			}
			return nil
		})
	}
	expectPrivate()
	proxy.Refuse("/", 401, "unknown_key")
	refresh(t, s, 60)
	expectPrivate()
}

func TestAFailedRunKeepsAYoungReportThenShowsTheCause(t *testing.T) {
	proxy, s := withProxy(t, "LITELLM")
	_, good, _ := refresh(t, s, 0)
	proxy.Refuse("/", 400, "expired_key")
	if _, html, err := refresh(t, s, 29); err == nil || html != good {
		t.Errorf("after 29 minutes: error %v, page kept: %t", err, html == good)
	}
	doc, html, err := refresh(t, s, 31)
	if err == nil || doc.Today != nil || doc.Chip.Text != "today —" || !strings.Contains(html, "has expired") || !strings.Contains(doc.Chip.Details[0], "has expired") {
		t.Errorf("after 31 minutes: error %v, document %+v", err, doc)
	}
	proxy.Refuse("/", 401, "blocked_key")
	if doc, _, _ := refresh(t, s, 32); !strings.Contains(doc.Error, "blocked") {
		t.Errorf("an old cause was kept: %s", doc.Error)
	}
}

func TestOverBudgetShowsAtOnce(t *testing.T) {
	proxy, s := withProxy(t, "LITELLM")
	refresh(t, s, 0)
	proxy.Refuse("/", 400, "team_over_budget")
	doc, html, err := refresh(t, s, 1)
	if err == nil || doc.OverBudget == nil || *doc.OverBudget.Spend != 2512.34 || doc.Chip.Text != "today — · over budget" || !strings.Contains(html, "100.5%") {
		t.Errorf("error %v, document %+v", err, doc)
	}
}

func TestTheChip(t *testing.T) {
	proxy, s := withProxy(t, "LITELLM")
	for _, tc := range []struct {
		path  string
		value any
		text  string
		alarm bool
	}{
		{"keys.0.max_budget", 0, "today $24.52 · cycle 100.0%", true},
		{"keys.0.budget_reset_at", "2026-10-01T00:00:00Z", "today $24.52 · cycle —", false},
		{"keys.0.max_budget", nil, "today $24.52 · cycle 38.2%", false},
		{"keys.1.max_budget", nil, "today $24.52 · cycle 38.2%", false},
		{"team_info.max_budget", nil, "today $24.52 · cycle $489.50", false},
	} {
		litellmtest.Set(&proxy.Team, tc.path, tc.value)
		if doc, _, _ := refresh(t, s, 0); doc.Chip.Text != tc.text || doc.Chip.Alarm != tc.alarm {
			t.Errorf("with %s = %v the chip is %+v, want %q", tc.path, tc.value, doc.Chip, tc.text)
		}
	}
	for minutes, want := range map[int]string{0: "2026-10-15T15:00:00Z", 560: "2026-10-16T00:00:00Z"} {
		if doc, _, _ := refresh(t, s, minutes); doc.Chip.Expires.Format(time.RFC3339) != want {
			t.Errorf("the chip expires at %v, want %s", doc.Chip.Expires, want)
		}
	}
}

func TestOnlyACapThatBindsTheKeyRaisesTheAlarm(t *testing.T) {
	proxy, s := withProxy(t, "LITELLM")
	for _, row := range []string{"keys.0.", "keys.1.", "team_info."} {
		litellmtest.Set(&proxy.Team, row+"max_budget", nil)
	}
	for field, value := range map[string]any{"max_budget": 10, "budget_duration": "30d", "budget_reset_at": "2026-11-01T00:00:00Z"} {
		litellmtest.Set(&proxy.User, "user_info."+field, value)
	}
	doc, html, _ := refresh(t, s, 0)
	if doc.Chip.Text != "today $24.52 · cycle $489.50" || doc.Chip.Alarm || strings.Contains(html, "Over budget:") {
		t.Errorf("an account's cap, beside a team's key, gives %+v", doc.Chip)
	}
	// This one binds and never resets, so only the tooltip can show it.
	if tooltip := strings.Join(doc.Chip.Details, "\n"); !strings.Contains(tooltip, "your allowance in Platform, $1,549.59 of $3,000.00") {
		t.Errorf("the tooltip is %s", tooltip)
	}
}

func TestAnOutageDoesNotChangeAGatewaysKind(t *testing.T) {
	proxy, s := withProxy(t, "ANTHROPIC")
	refresh(t, s, 0)
	for _, step := range []struct {
		minutes, status int
		source          string
		fails           bool
	}{{1, 404, sourceProxy, true}, {31, 404, sourceLocal, false}, {32, 502, sourceLocal, false}} {
		answerAll(proxy, step.status)
		if doc, _, err := refresh(t, s, step.minutes); doc.Source != step.source || (err != nil) != step.fails {
			t.Errorf("%+v gives %s and the error %v", step, doc.Source, err)
		}
	}
}

func TestAGatewayOfUnknownKindSaysHowToIgnoreIt(t *testing.T) {
	proxy, s := withProxy(t, "ANTHROPIC")
	answerAll(proxy, 502)
	if doc, _, _ := refresh(t, s, 0); !strings.Contains(doc.Error, "LITELLM_BASE_URL=none") {
		t.Errorf("the error is %q", doc.Error)
	}
}

func TestAProxyWithNoDatabaseFailsOnlyWhereItWasAskedFor(t *testing.T) {
	for prefix, source := range map[string]string{"ANTHROPIC": sourceLocal, "LITELLM": sourceProxy} {
		t.Run(prefix, func(t *testing.T) {
			proxy, s := withProxy(t, prefix)
			proxy.Refuse("/", 500, "no_database_master_key")
			if doc, html, err := refresh(t, s, 0); doc.Source != source || (err != nil) != (source == sourceProxy) || !strings.Contains(html, "database") {
				t.Errorf("source %s, error %v", doc.Source, err)
			}
		})
	}
}

func TestAKeyWithNoAddressIsNotSentToAnotherKindOfGateway(t *testing.T) {
	proxy := litellmtest.Start(t)
	s := newHome(t, nil, "ANTHROPIC_BASE_URL="+proxy.URL, "LITELLM_TOKEN="+litellmtest.MemberToken)
	if _, _, err := refresh(t, s, 0); err != nil {
		t.Errorf("LiteLLM itself: %v", err)
	}
	proxy.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" {
			t.Error("the key was sent")
		}
		http.NotFound(w, r)
		return true
	})
	if _, _, err := refresh(t, s, 1); !strings.Contains(fmt.Sprint(err), "set LITELLM_BASE_URL") {
		t.Errorf("error %v", err)
	}
}

func TestOneRunAtATime(t *testing.T) {
	proxy, s := withProxy(t, "LITELLM")
	proxy.Intercept(func(http.ResponseWriter, *http.Request) bool {
		other := flock.New(filepath.Join(s.CacheDir(), "cost.lock"))
		defer other.Close()
		if free, _ := other.TryLock(); free {
			t.Error("a run does not hold the lock")
		}
		return false
	})
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if _, err := Refresh(t.Context(), s, Request{Files: PluginFiles(s), Now: litellmtest.Now}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	// Each run after the first finds the closed days in the cache.
	if n := strings.Count(strings.Join(proxy.TakeRequests(), " "), "start_date=2025-11-01"); n != 1 {
		t.Errorf("the year was read %d times", n)
	}
}
