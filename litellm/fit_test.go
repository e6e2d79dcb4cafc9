package litellm_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func expectNoForecast(t *testing.T, b litellm.Budget, reason string) {
	t.Helper()
	if b.Forecast != nil || !b.Start.IsZero() || !strings.Contains(b.ForecastGap, reason) {
		t.Errorf("%s is %+v, want no start and no forecast, for %q", b.Title(), b, reason)
	}
}

func setPeriod(document *string, row, duration, reset string) {
	set(document, row+".budget_duration", duration)
	set(document, row+".budget_reset_at", reset+"T00:00:00Z")
}

func TestACounterThatWasNotZeroedAsItsPeriodBeganHasNoForecast(t *testing.T) {
	proxy, client := start(t)
	setPeriod(&proxy.Team, "keys.1", "30d", "2026-11-01")    // was weekly
	setPeriod(&proxy.Team, "keys.2", "7d", "2026-10-19")     // had no period
	setPeriod(&proxy.Team, "team_info", "14d", "2026-10-27") // edited two days ago
	setPeriod(&proxy.User, "user_info", "30d", "2026-11-01") // had no period
	set(&proxy.User, "user_info.max_budget", 5000)
	r := report(t, client)
	expectNoForecast(t, *key(t, r, "Ada-Mac").Counter, "zeroed midway")
	expectNoForecast(t, *key(t, r, "Ada - Full").Counter, "earlier spend")
	expectNoForecast(t, budget(t, r, litellm.ScopeTeam), "earlier spend")
	expectNoForecast(t, budget(t, r, litellm.ScopeUser), "earlier spend")
	near(t, "the sound key's burn", r.Headline().Forecast.PerDay, 17.84)
}

func TestWithoutALedgerTheForecastStatesItsStart(t *testing.T) {
	proxy, client := start(t)
	set(&proxy.Team, "team_info.spend", 2213.63)
	expectNoForecast(t, budget(t, report(t, client), litellm.ScopeTeam), "earlier spend")

	set(&proxy.Team, "team_info.team_member_permissions", nil)
	if f := budget(t, report(t, client), litellm.ScopeTeam).Forecast; f == nil || f.Since.Format(time.DateOnly) != "2026-10-01" {
		t.Errorf("the forecast is %+v", f)
	}
}

// On a Sunday, a proxy that knows "weekly" and one that resets it every midnight show the same reset.
func TestADurationIsTakenAtItsWordUnlessTheLedgerDisagrees(t *testing.T) {
	proxy, client := start(t)
	setPeriod(&proxy.Team, "team_info", "weekly", "2026-10-19")
	team := func(counter float64) litellm.Budget {
		set(&proxy.Team, "team_info.spend", counter)
		return budget(t, reportWith(t, client, litellm.Options{Now: litellmtest.Now.AddDate(0, 0, 3)}), litellm.ScopeTeam)
	}
	if f := team(346).Forecast; f == nil || f.Since.Format(time.DateOnly) != "2026-10-12" {
		t.Errorf("a week's spend gives the forecast %+v", f)
	}
	expectNoForecast(t, team(10), "zeroed midway")
}

func TestAHealthyProxyKeepsEveryForecast(t *testing.T) {
	for name, change := range map[string]func(*litellmtest.Proxy){
		"as it is": func(*litellmtest.Proxy) {},
		"a key regenerated, and nothing to tie its old hash to it": func(p *litellmtest.Proxy) {
			p.Deleted = `{"keys":[],"total_pages":0}`
		},
		"a reset made some minutes late, on the first day": func(p *litellmtest.Proxy) {
			setPeriod(&p.Team, "keys.0", "1d", "2026-10-16")
			set(&p.Team, "keys.0.spend", 8) // of 11.98
		},
	} {
		t.Run(name, func(t *testing.T) {
			proxy, client := start(t)
			change(proxy)
			for _, b := range report(t, client).Budgets {
				if b.Duration != "" && b.Forecast == nil {
					t.Errorf("%s has no forecast: %s", b.Title(), b.ForecastGap)
				}
			}
		})
	}
}
