package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func TestAGapThatEndsInABlocksFirstHour(t *testing.T) {
	// The gap runs from 17:19 to 17:41, and the second block starts at 17:00.
	h := usage.History{{ID: "one", Calls: []usage.Call{call(19*time.Minute, 1), call(5*time.Hour+41*time.Minute, 1)}}}
	inJSON, inTable := []string{"12:00", "17:00", "17:19"}, []string{"12:00", "idle", "17:00"}
	for _, descending := range []bool{false, true} {
		report := Blocks(h, Options{Now: noon.AddDate(0, 0, 1), Prices: models.Builtin(), Descending: descending}, BlockOptions{Length: usage.BlockLength})
		var starts []string
		for _, row := range report.JSON["blocks"].([]blockJSON) {
			_, clock, _ := strings.Cut(row.Start, "T")
			starts = append(starts, clock[:len("12:00")])
		}
		if !slices.Equal(starts, inJSON) {
			t.Errorf("the JSON has %q, want ccusage's order %q", starts, inJSON)
		}
		if got := regexp.MustCompile(`\d\d:\d\d|idle`).FindAllString(draw(t, report, Style{Width: 120}), -1); !slices.Equal(got, inTable) {
			t.Errorf("the table has %q, want %q", got, inTable)
		}
		slices.Reverse(inJSON)
		slices.Reverse(inTable)
	}
}

func TestTheFirstSecondsOfABlockGiveNoHourlyRate(t *testing.T) {
	for span, wantRate := range map[time.Duration]bool{2 * time.Second: false, 5 * time.Minute: true} {
		h := usage.History{{ID: "one", Calls: []usage.Call{call(0, 0.15), call(span, 0.15)}}}
		o := Options{Now: noon.Add(10 * time.Minute), Prices: models.Builtin()}
		report := Blocks(h, o, BlockOptions{Length: usage.BlockLength, TokenLimit: 1000})
		table := draw(t, report, Style{Width: 300})
		if strings.Contains(table, "an hour") != wantRate || strings.Contains(table, "of the limit") != wantRate {
			t.Errorf("over %v, the table is\n%s", span, table)
		}
		if line := (Status{History: h, Now: o.Now, Prices: o.Prices}).Line().String(); strings.Contains(line, "/hr") != wantRate {
			t.Errorf("over %v, the status line is %s", span, line)
		}
		if report.JSON["blocks"].([]blockJSON)[0].Rate == nil {
			t.Errorf("over %v, the JSON lacks the burnRate that ccusage gives", span)
		}
	}
}
