package usage_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const casesDir = "../testdata/cases"

func readHistory(t *testing.T, l ledger.Ledger) usage.History {
	t.Helper()
	snapshot, err := l.Read(t.Context(), ledger.Query{})
	if err != nil || len(snapshot.Problems) > 0 {
		t.Fatal(err, snapshot)
	}
	return usage.Price(snapshot.Sessions, models.Builtin(), usage.Auto)
}

func sameUSD(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func TestCases(t *testing.T) {
	cases, err := os.ReadDir(casesDir)
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			dir := filepath.Join(casesDir, c.Name())
			// The same rows with sorted keys, spaces, CRLF and a byte order mark.
			for _, projects := range []string{filepath.Join(dir, "projects"), respelled(t, filepath.Join(dir, "projects"))} {
				l := ledger.Ledger{File: filepath.Join(t.TempDir(), "usage.db"), Projects: []string{projects}}
				checkCase(t, dir, readHistory(t, l))
				checkCase(t, dir, readHistory(t, l))
			}
		})
	}
}

func checkCase(t *testing.T, dir string, history usage.History) {
	t.Helper()
	var want struct {
		Timezone                                                        string
		InputTokens, OutputTokens, CacheCreationTokens, CacheReadTokens int64
		TotalCost                                                       float64
		Daily                                                           map[string]float64
	}
	text, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &want); err != nil {
		t.Fatal(err)
	}
	zone, err := time.LoadLocation(want.Timezone)
	if err != nil {
		t.Fatal(err)
	}
	got := history.Summary()
	if got.Input != want.InputTokens || got.Output != want.OutputTokens || got.CacheWrite() != want.CacheCreationTokens ||
		got.CacheRead != want.CacheReadTokens || !sameUSD(got.USD, want.TotalCost) || got.Unpriced > 0 {
		t.Errorf("got %+v, want %+v", got.Totals, want)
	}
	days := history.Days(zone)
	if len(days) != len(want.Daily) {
		t.Errorf("%d days, want %d", len(days), len(want.Daily))
	}
	for _, day := range days {
		if date := day.Start.Format(time.DateOnly); !sameUSD(day.USD, want.Daily[date]) {
			t.Errorf("%s cost %v, want %v", date, day.USD, want.Daily[date])
		}
	}
}

func respelled(t *testing.T, projects string) string {
	copied := filepath.Join(t.TempDir(), "my projects")
	if err := os.CopyFS(copied, os.DirFS(projects)); err != nil {
		t.Fatal(err)
	}
	files, _ := transcript.Find(copied)
	for _, file := range files {
		text, err := os.ReadFile(file.Path)
		if err != nil {
			t.Fatal(err)
		}
		changed := []byte("\ufeff")
		for line := range bytes.Lines(text) {
			var row any
			if json.Unmarshal(line, &row) == nil {
				line, _ = json.MarshalIndent(row, "\t", " ")
				line = bytes.ReplaceAll(bytes.ReplaceAll(line, []byte("\n"), nil), []byte(`":`+" "), []byte(`" : `))
			}
			changed = append(append(changed, line...), "\r\n\r\n"...)
		}
		if err := os.WriteFile(file.Path, changed, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return copied
}
