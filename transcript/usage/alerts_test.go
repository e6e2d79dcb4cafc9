package usage_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// clockAt is an hour of a day near 20 January, far from UTC so that a wrong zone shows.
func clockAt(daysAgo int, hour float64) time.Time {
	return time.Date(2027, 1, 20-daysAgo, 0, int(hour*60), 0, 0, time.FixedZone("", -11*3600))
}

func spending(id string, at time.Time, usd float64) usage.Session {
	return usage.Session{ID: id, Calls: []usage.Call{{Time: at.UTC(), USD: usd}}}
}

// workedDays ends yesterday. Each is one session that spends a quarter in each hour from 9 to 13.
func workedDays(totals ...float64) (h usage.History) {
	for i, total := range totals {
		day := usage.Session{ID: fmt.Sprint("day", i)}
		for hour := 9.5; hour < 13; hour++ {
			day.Calls = append(day.Calls, usage.Call{Time: clockAt(len(totals)-i, hour).UTC(), USD: total / 4})
		}
		h = append(h, day)
	}
	return h
}

func TestForecastScalesTheTypicalDay(t *testing.T) {
	h := append(workedDays(30, 0, 40, 50), spending("today", clockAt(0, 8), 30), spending("too old", clockAt(31, 9), 999))
	for _, c := range []struct {
		hour, usd float64
		whyNot    usage.NoForecast
	}{{9.9, 0, usage.TooEarly}, {10, 120, ""}, {10.5, 80, ""}, {23, 30, ""}} {
		if usd, whyNot := h.Forecast(clockAt(0, c.hour)).EndOfDay(); math.Abs(usd-c.usd) > 1e-9 || whyNot != c.whyNot {
			t.Errorf("at %v o'clock: got %v, %q; want %v, %q", c.hour, usd, whyNot, c.usd, c.whyNot)
		}
	}
	if _, whyNot := workedDays(30, 40).Forecast(clockAt(0, 23)).EndOfDay(); whyNot != usage.TooFewDays {
		t.Errorf("two days of history: %q", whyNot)
	}
}

func TestDayRules(t *testing.T) {
	week := []float64{90, 110, 0, 90, 110, 90, 110, 100} // mean 100, sd 10
	for name, c := range map[string]struct {
		days        []float64
		hour, spent float64
		want        []usage.Alert
	}{
		"on course":              {week, 11, 59, nil},
		"heading over":           {week, 11, 61, []usage.Alert{{usage.BadDayAhead, 122, 120}}},
		"too early to tell":      {week, 9.5, 100, nil},
		"only the louder":        {week, 11, 131, []usage.Alert{{usage.RunawayDay, 131, 130}}},
		"spend needs no hour":    {week, 9, 131, []usage.Alert{{usage.RunawayDay, 131, 130}}},
		"six days are too few":   {week[1:], 11, 9000, nil},
		"the 15th day is no use": {append([]float64{5000, 0, 0, 0, 0, 0, 0}, week...), 9, 131, []usage.Alert{{usage.RunawayDay, 131, 130}}},
	} {
		h := append(workedDays(c.days...), spending("other", clockAt(0, 8), c.spent))
		if diff := cmp.Diff(c.want, h.Alerts(clockAt(0, c.hour), "new", 5), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestSessionRules(t *testing.T) {
	for name, c := range map[string]struct {
		usd, least float64
		want       []usage.Alert
	}{
		"under twice":           {15.9, 5, nil},
		"twice":                 {16, 5, []usage.Alert{{usage.CostlySession, 16, 8}}},
		"not in its own mean":   {24, 5, []usage.Alert{{usage.RunawaySession, 24, 8}}},
		"under the least worth": {24, 25, nil},
	} {
		h := append(workedDays(7, 0, 9), spending("last week", clockAt(8, 9), 500), spending("this", clockAt(0, 8), c.usd))
		if diff := cmp.Diff(c.want, h.Alerts(clockAt(0, 12), "this", c.least)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if alerts := (usage.History{spending("this", clockAt(0, 8), 99)}).Alerts(clockAt(0, 12), "this", 5); alerts != nil {
		t.Errorf("with nothing to compare: %v", alerts)
	}
}

func ExampleHistory_Alerts() {
	now := time.Date(2027, 1, 20, 15, 0, 0, 0, time.UTC)
	history := usage.History{
		{ID: "yesterday", Calls: []usage.Call{{Time: now.AddDate(0, 0, -1), USD: 8}}},
		{ID: "current", Calls: []usage.Call{{Time: now, USD: 20}}},
	}
	for _, alert := range history.Alerts(now, "current", 5) {
		fmt.Printf("%s: $%.2f against $%.2f\n", alert.Rule, alert.USD, alert.Against)
	}
	// Output: costly-session: $20.00 against $8.00
}
