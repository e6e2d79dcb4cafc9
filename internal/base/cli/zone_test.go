package cli

import (
	"testing"
	"time"
)

func TestTZMayBeARule(t *testing.T) {
	winter, summer := time.Date(2026, time.January, 15, 12, 0, 0, 0, time.UTC), time.Date(2026, time.July, 15, 12, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{
		"JST-9":                      "21:00 21:00",
		":JST-9":                     "21:00 21:00",
		"<+0530>-5:30":               "17:30 17:30",
		"CET-1CEST,M3.5.0,M10.5.0/3": "13:00 14:00",
		"UTC+3":                      "09:00 09:00",
		"UTC0":                       "12:00 12:00",
		"utc":                        "12:00 12:00",
		"":                           "12:00 12:00",
		"Asia/Tokio":                 "error",
		"JST":                        "error",
	} {
		got := "error"
		if zone, err := localZone(tz, time.UTC); err == nil {
			got = winter.In(zone).Format("15:04 ") + summer.In(zone).Format("15:04")
		}
		if got != want {
			t.Errorf("TZ=%s: noon in UTC is %s, want %s", tz, got, want)
		}
	}
}
