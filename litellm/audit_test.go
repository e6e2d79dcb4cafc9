package litellm_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func expectDoubt(t *testing.T, b litellm.Budget, reason string) {
	t.Helper()
	if b.Forecast != nil || !b.Start.IsZero() || !strings.Contains(b.ForecastGap, reason) {
		t.Errorf("%s is %+v, want no start and no forecast, for %q", b.Title(), b, reason)
	}
}

func setPeriod(document *string, row, duration, reset string) {
	set(document, row+".budget_duration", duration)
	set(document, row+".budget_reset_at", reset+"T00:00:00Z")
}

func withholdTeamLedger(proxy *litellmtest.Proxy) {
	set(&proxy.Team, "team_info.team_member_permissions", nil)
}

func TestACounterThatWasNotZeroedAsItsPeriodBeganHasNoForecast(t *testing.T) {
	proxy, client := start(t)
	setPeriod(&proxy.Team, "keys.1", "30d", "2026-11-01")    // was weekly
	setPeriod(&proxy.Team, "keys.2", "7d", "2026-10-19")     // had no period
	setPeriod(&proxy.Team, "team_info", "14d", "2026-10-27") // edited two days ago
	setPeriod(&proxy.User, "user_info", "30d", "2026-11-01") // had no period
	set(&proxy.User, "user_info.max_budget", 5000)
	r := report(t, client)
	expectDoubt(t, *key(t, r, "Ada-Mac").Counter, "zeroed midway")
	expectDoubt(t, *key(t, r, "Ada - Full").Counter, "earlier spend")
	expectDoubt(t, budget(t, r, litellm.ScopeTeam), "earlier spend")
	expectDoubt(t, budget(t, r, litellm.ScopeUser), "earlier spend")
	near(t, "the sound key's burn", r.Headline().Forecast.PerDay, 17.84)
}

func TestWithoutItsLedgerATeamIsHeldAgainstItsKeys(t *testing.T) {
	proxy, client := start(t)
	withholdTeamLedger(proxy)
	team := func() litellm.Budget { return budget(t, report(t, client), litellm.ScopeTeam) }
	near(t, "a sound counter's burn", team().Forecast.PerDay, 65.44)

	set(&proxy.Team, "team_info.spend", 2213.63)
	expectDoubt(t, team(), "earlier spend")

	setPeriod(&proxy.Team, "keys.3", "1d", "2026-10-16")
	set(&proxy.Team, "keys.3.spend", 17.35)
	if team().Forecast == nil {
		t.Error("a key's daily counter was taken for its part of the month")
	}
}

// The caller has spent $10 a day for six weeks. The team's counter has counted over one period, and may now claim another.
func TestAnEditBeforeTheFirstReportShowsInTheKeys(t *testing.T) {
	type period struct {
		duration, reset string
		days            float64 // so far
	}
	never, monthly, weekly := period{days: 42}, period{"30d", "2026-11-01", 15}, period{"7d", "2026-10-19", 4}
	for name, tc := range map[string]struct {
		keys, counted, team period
		others              float64 // a day
		reason              string
	}{
		"given a period":            {never, never, monthly, 20, "earlier spend"},
		"in a large team":           {never, never, monthly, 2000, "earlier spend"},
		"made shorter":              {monthly, monthly, weekly, 20, "earlier spend"},
		"made longer":               {weekly, weekly, monthly, 2000, "zeroed midway"},
		"made as long as its keys'": {monthly, weekly, monthly, 2000, "zeroed midway"},
		"sound, as its keys":        {monthly, monthly, monthly, 20, ""},
		"sound, keys never reset":   {never, monthly, monthly, 20, ""},
		"sound, keys reset later":   {monthly, weekly, weekly, 20, ""},
		"sound, keys reset sooner":  {weekly, monthly, monthly, 20, ""},
	} {
		t.Run(name, func(t *testing.T) {
			proxy, client := start(t)
			withholdTeamLedger(proxy)
			proxy.Rows = nil
			for daysAgo := range int(never.days) {
				spend(proxy, daysAgo, "u-ada", client.Token, "m", 10)
			}
			const drift = 1.03 // of counters from the ledger
			set(&proxy.Team, "keys", []map[string]any{
				{"token": litellmtest.Hash(client.Token), "user_id": "u-ada", "team_id": "team-platform", "spend": drift * 10 * tc.keys.days},
				{"user_id": "u-grace", "team_id": "team-platform", "spend": drift * tc.others * tc.keys.days},
			})
			for _, row := range []string{"keys.0", "keys.1"} {
				setPeriod(&proxy.Team, row, tc.keys.duration, tc.keys.reset)
			}
			setPeriod(&proxy.Team, "team_info", tc.team.duration, tc.team.reset)
			const lastBatch = 0.40 // which the keys' counters have yet to get
			set(&proxy.Team, "team_info.spend", drift*(10+tc.others)*tc.counted.days+lastBatch)

			if team := budget(t, report(t, client), litellm.ScopeTeam); tc.reason != "" {
				expectDoubt(t, team, tc.reason)
			} else if team.Forecast == nil {
				t.Errorf("no forecast: %s", team.ForecastGap)
			}
		})
	}
}

func TestAnEditBetweenTwoReportsIsNoticed(t *testing.T) {
	proxy, client := start(t)
	client.CacheDir = t.TempDir()
	withholdTeamLedger(proxy)
	team := func(daysOn int) litellm.Budget {
		return budget(t, reportWith(t, client, litellm.Options{Now: litellmtest.Now.AddDate(0, 0, daysOn)}), litellm.ScopeTeam)
	}
	team(0)
	setPeriod(&proxy.Team, "team_info", "14d", "2026-10-29")
	expectDoubt(t, team(0), "was changed")
	expectDoubt(t, team(9), "was changed") // it outlasts the cached days

	setPeriod(&proxy.Team, "team_info", "14d", "2026-11-12")
	set(&proxy.Team, "team_info.spend", 100)
	if b := team(16); b.Forecast == nil {
		t.Errorf("after a true reset, the budget is %+v", b)
	}
}

// On these days, a proxy that knows the duration and one that resets it every midnight show the same reset.
func TestTheLedgerSettlesWhatADurationMeans(t *testing.T) {
	for _, tc := range []struct {
		duration, today, reset, longStart string
		longSpend                         float64
	}{
		{"weekly", "2026-10-18", "2026-10-19", "2026-10-12", 356},
		{"2w", "2026-10-18", "2026-10-19", "2026-10-05", 740},
		{"monthly", "2026-10-31", "2026-11-01", "2026-10-01", 966},
	} {
		t.Run(tc.duration, func(t *testing.T) {
			proxy, client := start(t)
			today, _ := time.Parse(time.DateOnly, tc.today)
			opts := litellm.Options{Now: today.Add(12 * time.Hour)}
			spend(proxy, litellmtest.Now.Day()-today.Day(), "u-ada", client.Token, "m", 10)
			setPeriod(&proxy.Team, "team_info", tc.duration, tc.reset)

			for from, counter := range map[string]float64{tc.today: 10.3, tc.longStart: tc.longSpend} {
				set(&proxy.Team, "team_info.spend", counter)
				r := reportWith(t, client, opts)
				if team := budget(t, r, litellm.ScopeTeam); r.Cycle.FirstDay != from || team.Start.Format(time.DateOnly) != from || team.Forecast == nil {
					t.Errorf("a counter of %v gives %+v and the cycle %+v, want both from %s", counter, team, r.Cycle, from)
				}
			}
			withholdTeamLedger(proxy)
			set(&proxy.Team, "team_info.spend", 10.3)
			r := reportWith(t, client, opts)
			expectDoubt(t, budget(t, r, litellm.ScopeTeam), "every midnight")
			if !strings.Contains(strings.Join(r.Notes, " "), "every midnight") {
				t.Errorf("the notes are %q", r.Notes)
			}
		})
	}
}

func TestAHealthyProxyKeepsEveryForecast(t *testing.T) {
	const grace = "keys.3"
	for name, change := range map[string]func(*litellmtest.Proxy){
		"as it is":               func(*litellmtest.Proxy) {},
		"a member's key deleted": func(p *litellmtest.Proxy) { set(&p.Team, grace+".spend", 0) },
		"the main spender's key replaced": func(p *litellmtest.Proxy) {
			withholdTeamLedger(p)
			set(&p.Team, grace+".created_at", "2026-10-14T09:00:00Z")
			set(&p.Team, "team_info.spend", 2400)
		},
		"the main spender left without a key": func(p *litellmtest.Proxy) {
			withholdTeamLedger(p)
			set(&p.Team, "team_info.members_with_roles.-1", map[string]string{"user_id": "u-keyless", "role": "user"})
			set(&p.Team, "team_info.spend", 2400)
		},
		"a key that never resets has a little earlier spend": func(p *litellmtest.Proxy) {
			spend(p, 1, "u-ada", "sk-lifetime", "m", 4)
			set(&p.Team, "keys.-1", map[string]any{"token": litellmtest.Hash("sk-lifetime"), "user_id": "u-ada", "team_id": "team-platform", "spend": 8})
			set(&p.Team, "keys.2.spend", 120.80)
		},
		"a key regenerated, and nothing to tie its old hash to it": func(p *litellmtest.Proxy) {
			p.Deleted = `{"keys":[],"total_pages":0}`
		},
		"a reset made some minutes late, on the first day": func(p *litellmtest.Proxy) {
			setPeriod(&p.Team, "keys.0", "1d", "2026-10-16")
			set(&p.Team, "keys.0.spend", 8) // of 11.98
		},
	} {
		for _, withheld := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/team ledger withheld=", withheld), func(t *testing.T) {
				proxy, client := start(t)
				if change(proxy); withheld {
					withholdTeamLedger(proxy)
				}
				for _, b := range report(t, client).Budgets {
					if b.Duration != "" && b.Forecast == nil {
						t.Errorf("%s has no forecast: %s", b.Title(), b.ForecastGap)
					}
				}
			})
		}
	}
}
