package litellm_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

// Every row has its own amount, so one that is lost cannot hide behind one that repeats.
func TestLongLedgersAreCompleteDespiteUnstablePages(t *testing.T) {
	for name, tc := range map[string]struct{ days, keys, models, endpoints int }{
		"many days":            {15, 1, 150, 1},
		"one day, many keys":   {1, 21, 50, 1},
		"one key, many models": {1, 1, 21, 50},
	} {
		t.Run(name, func(t *testing.T) {
			proxy, client := start(t)
			proxy.Rows = nil
			set(&proxy.Team, "keys", []map[string]any{{"token": litellmtest.Hash(client.Token), "user_id": "u-ada", "team_id": "team-platform", "spend": 0}})
			total := 0.0
			for i := range tc.days * tc.keys * tc.models * tc.endpoints {
				spend(proxy, i%tc.days, "u-ada", fmt.Sprint("sk-", i/tc.days%tc.keys), fmt.Sprint("model-", i/tc.days/tc.keys%tc.models), float64(i+1))
				total += float64(i + 1)
			}
			r := report(t, client)
			near(t, "the user's cycle", *r.Cycle.Ledger, total)
			near(t, "the team's", r.Team.Ledger.Cycle, total)
			near(t, "the member's", member(t, r, "u-ada").Cycle, total)
		})
	}
}

func TestClosedDaysAreAskedForOnce(t *testing.T) {
	proxy, client := start(t)
	client.CacheDir = filepath.Join(t.TempDir(), "new folder")
	report(t, client)
	spend(proxy, 1, "u-ada", client.Token, "late", 10)
	spend(proxy, -2, "u-ada", client.Token, "later", 20)

	for _, tc := range []struct {
		daysOn   int
		earliest string
	}{{0, "2026-10-14"}, {3, "2026-10-14"}, {3, "2026-10-17"}, {9, "2025-11-01"}, {-1, "2025-11-01"}} {
		opts := litellm.Options{Now: litellmtest.Now.AddDate(0, 0, tc.daysOn)}
		want := reportWith(t, litellm.Client{BaseURL: client.BaseURL, Token: client.Token}, opts)
		proxy.TakeRequests()
		if diff := cmp.Diff(want, reportWith(t, client, opts), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%d days on, the cache changes the report: %s", tc.daysOn, diff)
		}
		earliest := "9999"
		for _, request := range proxy.TakeRequests() {
			if _, rest, ok := strings.Cut(request, "start_date="); ok {
				earliest = min(earliest, rest[:10])
			}
		}
		if earliest != tc.earliest {
			t.Errorf("%d days on, it asked from %s, want %s", tc.daysOn, earliest, tc.earliest)
		}
	}
}

func TestTheCacheIsPrivateAndDisposable(t *testing.T) {
	proxy, client := start(t)
	client.CacheDir = t.TempDir()
	abandoned := filepath.Join(client.CacheDir, "litellm-0123456789abcdef.json")
	os.WriteFile(abandoned, nil, 0o600)
	os.Chtimes(abandoned, time.Time{}, time.Now().AddDate(0, 0, -8))
	report(t, client)
	client.Token = litellmtest.ServiceToken
	near(t, "another key's cycle", *report(t, client).Cycle.Ledger, 7.94)

	files, _ := filepath.Glob(filepath.Join(client.CacheDir, "*"))
	if len(files) != 2 {
		t.Fatalf("the cache holds %v", files)
	}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		holdsNoSecret(t, proxy, file+string(data))
		if info, _ := os.Stat(file); info.Mode() != 0o600 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
		os.WriteFile(file, data[:len(data)/2], 0o600)
	}
	near(t, "with a damaged cache", *report(t, client).Cycle.Ledger, 7.94)
	client.CacheDir = files[0]
	near(t, "with nowhere to write", *report(t, client).Cycle.Ledger, 7.94)
}

func TestALaterReportTakesOneRoundTrip(t *testing.T) {
	proxy, client := start(t)
	client.CacheDir = t.TempDir()
	report(t, client)

	const requests = 6
	var arrived atomic.Int32
	allArrived := make(chan struct{})
	proxy.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if arrived.Add(1) == requests {
			close(allArrived)
		}
		select {
		case <-allArrived:
		case <-time.After(15 * time.Second):
			t.Errorf("%s waits for an earlier reply", r.URL.Path)
		}
		return false
	})
	near(t, "today", *report(t, client).Today, 24.52)
	if arrived.Load() != requests {
		t.Errorf("%d requests, want %d", arrived.Load(), requests)
	}
}

func TestALongListOfRetiredKeysIsPaged(t *testing.T) {
	proxy, client := start(t)
	for range 120 {
		retire(proxy, "u-ada", "earlier name", "2026-07-20T10:12:44.318Z", 1)
	}
	near(t, "the key regenerated 121 times", key(t, report(t, client), "Ada").Ledger.Cycle, 372.98)
}
