package litellm_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func TestCountersOfDifferentPeriodsAreNotAdded(t *testing.T) {
	proxy, client := start(t)
	r := report(t, client)
	near(t, "the monthly key", r.Headline().Spend, 260.57)
	weekly := find(t, r.Budgets, func(b litellm.Budget) bool { return b.Duration == "7d" })
	near(t, "the weekly key", weekly.Spend, 31.85)
	if got := weekly.Start.Weekday().String() + " " + weekly.Forecast.CapHit.Format(time.DateOnly); got != "Monday 2026-10-17" {
		t.Errorf("the weekly key starts on, and hits its cap on: %s", got)
	}
	if own := budget(t, r, litellm.ScopeMember); *own.Cap != 3000 || own.Forecast != nil || !strings.Contains(own.ForecastGap, "never resets") {
		t.Errorf("the member's budget is %+v", own)
	}

	set(&proxy.Team, "keys.1.budget_duration", "1mo")
	set(&proxy.Team, "keys.1.budget_reset_at", "2026-11-01T00:00:00")
	set(&proxy.Team, "keys.1.max_budget", 300)
	set(&proxy.Team, "keys.1.spend", 95.20)
	both := report(t, client).Headline()
	near(t, "two keys of one period", both.Spend, 355.77)
	near(t, "their caps", *both.Cap, 900)
	near(t, "their burn", both.Forecast.PerDay, 24.36)

	set(&proxy.Team, "keys.1.max_budget", 5000)
	for _, limit := range []float64{260, 270} { // reached, and a day away
		set(&proxy.Team, "keys.0.max_budget", limit)
		if own := report(t, client).Headline(); *own.Cap != limit || !own.Over() && own.Forecast.CapHit.Day() != 16 {
			t.Errorf("another key's room hides that the one in use runs out: %+v", own)
		}
	}
}

func TestAYoungTeamsBurnCoversOnlyItsOwnTime(t *testing.T) {
	proxy, client := start(t)
	set(&proxy.Team, "team_info.created_at", litellmtest.Now.AddDate(0, 0, -5))
	forecast := budget(t, report(t, client), litellm.ScopeTeam).Forecast
	if near(t, "burn", forecast.PerDay, 191.13); !forecast.Since.Equal(litellmtest.Now.AddDate(0, 0, -5)) {
		t.Errorf("the forecast assumes a start at %v", forecast.Since)
	}
}

func TestSeveralCapsAtOnce(t *testing.T) {
	proxy, client := start(t)
	limits := []map[string]any{
		{"budget_duration": "24h", "max_budget": 10, "reset_at": "2026-10-16T00:00:00+00:00"},
		{"budget_duration": "7d", "max_budget": 100, "reset_at": "2026-10-19T00:00:00+00:00"},
	}
	for _, row := range []string{"keys.0.", "team_info."} {
		set(&proxy.Team, row+"max_budget", nil)
		set(&proxy.Team, row+"budget_duration", nil)
		set(&proxy.Team, row+"budget_limits", limits)
	}
	set(&proxy.Team, "keys.0.budget_limits_usage", map[string]any{"24h": map[string]int{"current_spend": 12}, "7d": map[string]int{"current_spend": 40}})
	r := report(t, client)
	if week, day := r.Headline(), r.Budgets[1]; *week.Used() != 0.4 || !day.Over() || !day.Binds || r.Cycle.FirstDay != "2026-10-12" {
		t.Errorf("budgets %+v, cycle %+v", r.Budgets, r.Cycle)
	}
	if team := budget(t, r, litellm.ScopeTeam); team.OtherCaps != "$10.00 every 24h and $100.00 every 7d" {
		t.Errorf("caps whose spend is not shown give %+v", team)
	}
}

func TestTheTeamsForecast(t *testing.T) {
	_, client := start(t)
	team := budget(t, report(t, client), litellm.ScopeTeam)
	near(t, "share", 100**team.Used(), 38.23)
	near(t, "burn", team.Forecast.PerDay, 65.44)
	near(t, "at the reset", team.Forecast.AtReset, 2028.55)
	if !team.Forecast.CapHit.IsZero() {
		t.Errorf("the cap is hit on %v", team.Forecast.CapHit)
	}
}

func TestNoForecastFromAPastResetOrAYoungPeriod(t *testing.T) {
	proxy, client := start(t)
	set(&proxy.Team, "team_info.budget_reset_at", "2026-09-01T00:00:00Z")
	r := report(t, client)
	if team := budget(t, r, litellm.ScopeTeam); team.Forecast != nil || !team.Overdue || r.Cycle.FirstDay != "2026-10-01" {
		t.Errorf("budget %+v, cycle %+v", team, r.Cycle)
	}
	early := reportWith(t, client, litellm.Options{Now: time.Date(2026, 10, 1, 0, 5, 0, 0, time.UTC)})
	if own := early.Headline(); own.Forecast != nil || own.ForecastGap == "" {
		t.Errorf("five minutes in, the budget is %+v", own)
	}
}

func TestCaps(t *testing.T) {
	proxy, client := start(t)
	set(&proxy.Team, "keys.0.max_budget", 0)
	if own := report(t, client).Headline(); *own.Cap != 0 || !own.Over() || *own.Used() != 1 {
		t.Errorf("a cap of 0 gives %+v", own)
	}
	set(&proxy.Team, "keys.0.max_budget", nil)
	if headline := report(t, client).Headline(); headline.Scope != litellm.ScopeTeam {
		t.Errorf("with no cap on the key in use, the headline is %+v", headline)
	}
	set(&proxy.Team, "keys.0.litellm_budget_table", map[string]any{"max_budget": 400})
	set(&proxy.Team, "keys.0.metadata", map[string]any{"temp_budget_increase": 25, "temp_budget_expiry": "2026-10-16T00:00:00"})
	near(t, "an inherited, raised cap", *report(t, client).Headline().Cap, 425)
	later := reportWith(t, client, litellm.Options{Now: litellmtest.Now.AddDate(0, 0, 1)})
	near(t, "the cap once the raise has run out", *later.Headline().Cap, 400)
}

func TestCycleStart(t *testing.T) {
	proxy, client := start(t)
	for _, tc := range []struct{ duration, reset, now, start, firstDay string }{
		{"30d", "2026-03-01T00:00:00Z", "2026-02-10", "2026-02-01T00:00:00Z", "2026-02-01"},
		{"30d", "2026-10-31T18:30:00Z", "2026-10-15", "2026-09-30T18:30:00Z", "2026-10-01"},
		{"1mo", "2026-11-01T00:00:00-07:00", "2026-10-15", "2026-10-01T07:00:00Z", "2026-10-01"},
		{"30d", "2026-10-20T09:12:44.318000Z", "2026-10-15", "2026-09-20T09:12:44Z", "2026-09-20"},
		{"1mo", "2026-03-31T09:12:44Z", "2026-03-15", "2026-02-28T09:12:44Z", "2026-02-28"},
		{"7d", "2026-10-19T00:00:00", "2026-10-15", "2026-10-12T00:00:00Z", "2026-10-12"},
		{"7d", "2026-09-28T00:00:00Z", "2026-10-15", "2026-10-12T00:00:00Z", "2026-10-12"},
		{"400d", "2026-10-20T00:00:00Z", "2026-10-15", "2025-09-15T00:00:00Z", "2025-09-15"},
		{"24h", "2026-10-16T00:00:00Z", "2026-10-15", "2026-10-15T00:00:00Z", "2026-10-15"},
		{"48h", "2026-10-16T00:00:00Z", "2026-10-15", "2026-10-15T00:00:00Z", "2026-10-15"},
		{"monthly", "2026-10-16T00:00:00Z", "2026-10-15", "2026-10-15T00:00:00Z", "2026-10-15"},
		{"monthly", "2026-11-01T00:00:00Z", "2026-10-15", "2026-10-01T00:00:00Z", "2026-10-01"},
		{"1w", "2026-10-16T00:00:00Z", "2026-10-15", "2026-10-15T00:00:00Z", "2026-10-15"},
		{"2w", "2026-10-19T00:00:00Z", "2026-10-15", "2026-10-05T00:00:00Z", "2026-10-05"},
		{"30d ", "2026-11-01T00:00:00Z", "2026-10-15", "2026-10-01T00:00:00Z", "2026-10-01"},
		{"Monthly", "2026-11-01T00:00:00Z", "2026-10-15", "2026-10-01T00:00:00Z", "2026-10-01"},
		{"30d", "2026-11-01T09:00:00-08:00", "2026-10-15", "2026-10-01T17:00:00Z", "2026-10-02"}, // set to reset at 09:00
		{"30days", "2026-10-16T00:00:00Z", "2026-10-15", "2026-10-15T00:00:00Z", "2026-10-15"},
		{"30days", "2026-10-20T09:12:44Z", "2026-10-15", "2026-09-20T09:12:44Z", "2026-09-20"},
		{"1w", "2026-10-16T09:12:44Z", "2026-10-15", "2026-10-09T09:12:44Z", "2026-10-09"},
		{"hourly", "2026-10-16T07:00:00Z", "2026-10-15", "2026-10-15T07:00:00Z", "2026-10-15"},
		{"720h", "2026-10-16T00:00:00Z", "2026-10-15", "2026-10-15T00:00:00Z", "2026-10-15"},
		{"30m", "2026-10-15T12:30:00Z", "2026-10-15", "2026-10-01T00:00:00Z", "2026-10-01"}, // finer than the ledger: the key's
	} {
		set(&proxy.Team, "team_info.budget_duration", tc.duration)
		set(&proxy.Team, "team_info.budget_reset_at", tc.reset)
		now, _ := time.Parse(time.DateOnly, tc.now)
		cycle := reportWith(t, client, litellm.Options{Now: now.Add(12 * time.Hour)}).Cycle
		if cycle.Start.Format(time.RFC3339) != tc.start || cycle.FirstDay != tc.firstDay {
			t.Errorf("%s resetting at %s gives %+v, want %s", tc.duration, tc.reset, cycle, tc.start)
		}
	}
}
