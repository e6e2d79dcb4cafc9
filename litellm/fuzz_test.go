package litellm

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func FuzzPeriodHoldsThePresent(f *testing.F) {
	f.Add("30d", int64(1793491200))
	f.Add("999999d", int64(0))
	f.Add("3mo", int64(1700000001))
	f.Add("0s", int64(5))
	now := time.Date(2026, 10, 15, 14, 30, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, duration string, reset int64) {
		p := periodOf(duration, time.Unix(int64(uint32(reset)), 0).UTC(), now)
		if !p.known() {
			return
		}
		if p = p.current(now); !p.reset.After(now) || !p.start.Before(p.reset) || !p.days(now).has(dateOf(now)) {
			t.Errorf("%q gives %v to %v", duration, p.start, p.reset)
		}
	})
}

func FuzzLedgerPage(f *testing.F) {
	f.Add(`{"results":[{"date":"2026-10-15","metrics":{"spend":5e-06},"breakdown":{"api_keys":{"h":{"spend":1}},"models":{"a/b":{"spend":5e-06}}}}]}`)
	now := time.Date(2026, 10, 15, 14, 30, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, body string) {
		s, asked := &spendReader{now: now}, span{dateOf(now) - 60, dateOf(now)}
		page, _ := parsePage(gjson.Parse(body))
		days, _ := s.parseDays(userLedger("u").over(asked), page)
		if len(within(days, asked)) != len(days) {
			t.Errorf("kept a day that was not asked for: %+v", days)
		}
	})
}
