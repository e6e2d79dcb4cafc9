package models_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

func day(s string) time.Time {
	t, err := time.Parse(time.DateOnly, s)
	if err != nil {
		panic(err)
	}
	return t
}

func wantCost(t *testing.T, table *models.Table, id, at string, u models.Usage, want float64) {
	t.Helper()
	m, ok := table.Lookup(id)
	if !ok {
		t.Fatalf("%s is unknown", id)
	}
	if got := m.Cost(u, day(at)); math.Abs(got-want) > 1e-12 {
		t.Errorf("%s on %s, %+v: cost %v, want %v", id, at, u, got, want)
	}
}

func TestLookupReadsEverySpelling(t *testing.T) {
	table := models.Builtin()
	for spelling, want := range map[string]string{
		"claude-haiku-4-5-20251001":                        "claude-haiku-4-5",
		"claude-haiku-4-5@20251001":                        "claude-haiku-4-5",
		"global.anthropic.claude-sonnet-4-5-20250929-v1:0": "claude-sonnet-4-5",
		"us.anthropic.claude-opus-4-6-v1":                  "claude-opus-4-6",
		"arn:aws:bedrock:x:1:p/eu.anthropic.claude-opus-5": "claude-opus-5",
		"aws/claude-opus-5":                                "claude-opus-5",
		"anthropic/claude-sonnet-4.6":                      "claude-sonnet-4-6",
		"claude-opus-4-8[1m]":                              "claude-opus-4-8",
		" Claude-Opus-4-8[1M] ":                            "claude-opus-4-8",
		"claude-opus-4-0":                                  "claude-opus-4",
		"claude-opus-4-20250514":                           "claude-opus-4",
		"claude-3-5-sonnet-v2@20241022":                    "claude-3-5-sonnet",
		"claude-3-7-sonnet-latest":                         "claude-3-7-sonnet",
		"claude-4.5-sonnet":                                "claude-sonnet-4-5",
		"opus-5.6":                                         "claude-opus-5-6",
		"claude-opus-5-7":                                  "",
		"claude-opus-5-60":                                 "",
		"claude-opus-5-6-1":                                "",
		"claude-opus-5-preview":                            "",
		"opus":                                             "",
		"openai/GPT-5.4-2026-03-05":                        "gpt-5.4",
		"gpt-5.4-flex":                                     "gpt-5.4-flex",
		"gpt-9":                                            "",
		"gpt-9-flex":                                       "",
		"models/gemini-2.5-pro":                            "gemini-2.5-pro",
		"kimi-code/k3":                                     "k3",
		"MiniMax-M2.1":                                     "minimax-m2.1",
		"z-ai/glm-4.7:free":                                "",
		"<synthetic>":                                      "",
		"":                                                 "",
	} {
		got := ""
		if m, ok := table.Lookup(spelling); ok {
			got = m.ID
		}
		if got != want {
			t.Errorf("Lookup(%q) = %q, want %q", spelling, got, want)
		}
	}
}

func TestCost(t *testing.T) {
	const today = "2026-12-23"
	call := models.Usage{Input: 1000, Output: 2000, CacheWrite5m: 7000, CacheRead: 50_000}
	for _, c := range []struct {
		id, at string
		usage  models.Usage
		want   float64
	}{
		{"claude-sonnet-4-5", today, call, 0.07425},
		{"claude-fable-5-2", today, call, 0.168},
		{"claude-opus-5", today, models.Usage{CacheWrite1h: 1e6}, 10},
		{"claude-opus-5-6", today, models.Usage{Output: 1e6, Fast: true, USOnly: true, WebSearches: 3}, 44.03},
		{"claude-opus-4-6", today, models.Usage{Output: 1e6, Fast: true}, 150},
		{"claude-sonnet-5", today, models.Usage{Output: 1e6, Fast: true}, 10},
		{"claude-haiku-5-5", today, models.Usage{CacheRead: 100_000, Output: 1e6}, 0.501},
		{"claude-haiku-5-5", today, models.Usage{CacheRead: 100_000, CacheWrite1h: 1, Output: 1e6}, 2.505001},
		{"claude-sonnet-5-5", "2026-10-06", models.Usage{CacheRead: 1e6}, 0.20},
		{"claude-sonnet-5-5", "2026-10-09", models.Usage{CacheRead: 1e6}, 0.10},
		{"claude-sonnet-4-5", "2026-04-30", models.Usage{Input: 1e6}, 6},
		{"claude-sonnet-4-5", "2026-05-01", models.Usage{Input: 1e6}, 3},
		{"claude-opus-4-6", "2026-03-12", models.Usage{Input: 1e6, Output: 1e6}, 47.5},
		{"claude-opus-4-6", "2026-03-12", models.Usage{Input: 200_000}, 1},
		{"claude-opus-4-6", "2026-03-13", models.Usage{Input: 1e6, Output: 1e6}, 30},
		{"claude-sonnet-4-6", "2026-03-12", models.Usage{CacheWrite1h: 1e6, Output: 1e6}, 34.5},
		{"claude-sonnet-4-6", "2026-03-13", models.Usage{CacheWrite1h: 1e6, Output: 1e6}, 21},
		{"gpt-6.3-astra", today, models.Usage{Input: 100_000, CacheWrite5m: 100_000, CacheRead: 50_000, Output: 10_000}, 2.22},
		{"gpt-5.6-sol", "2026-08-20", models.Usage{Input: 1e6, Output: 1e6}, 55},
		{"gpt-5.6-sol", "2026-08-21", models.Usage{Input: 1e6, Output: 1e6, Fast: true}, 76},
		{"gpt-5.6-sol-flex", today, models.Usage{Input: 1e6, Output: 1e6}, 19},
		{"gemini-3.8-flash", "2026-12-31", models.Usage{Output: 1e6}, 3.75},
		{"gemini-3.8-flash", "2027-01-01", models.Usage{Output: 1e6}, 7.5},
		{"qwen3-coder-plus", today, models.Usage{Input: 32_000, Output: 1e6}, 5.032},
		{"qwen3-coder-plus", today, models.Usage{Input: 100_000, Output: 1e6}, 9.18},
		{"qwen3-coder-plus", today, models.Usage{Input: 300_000, Output: 1e6}, 61.8},
	} {
		wantCost(t, models.Builtin(), c.id, c.at, c.usage, c.want)
	}
}

func TestDeepSeekCostsDoubleInPeakHours(t *testing.T) {
	model, _ := models.Builtin().Lookup("deepseek-v4-pro")
	for at, want := range map[string]float64{
		"2026-08-14T02:00:00Z":      0.87,
		"2026-08-22T02:00:00Z":      3.96, // a Saturday, before weekends were exempt
		"2026-12-01T00:59:00Z":      1.98,
		"2026-12-01T09:00:00+08:00": 3.96,
		"2026-12-01T09:59:00Z":      3.96,
		"2026-12-01T10:00:00Z":      1.98,
		"2026-12-05T02:00:00Z":      1.98,
	} {
		when, _ := time.Parse(time.RFC3339, at)
		if got := model.Cost(models.Usage{Output: 1e6}, when); got != want {
			t.Errorf("%s: %v, want %v", at, got, want)
		}
	}
}

func TestWindowAndName(t *testing.T) {
	table := models.Builtin()
	for id, want := range map[string]int{"claude-opus-4-6": 200_000, "claude-opus-4-6[1m]": 1e6, "claude-opus-5-6": 1e6, "claude-opus-9": 0} {
		if got, ok := table.Window(id); got != want || ok != (want > 0) {
			t.Errorf("Window(%q) = %d, %v, want %d", id, got, ok, want)
		}
	}
	for id, want := range map[string]string{"aws/claude-opus-5": "Opus 5", "claude-opus-9-1": "Opus 9.1", "GPT-9": "GPT-9", "minimax-m2": "MiniMax-M2"} {
		if got := table.Name(id); got != want {
			t.Errorf("Name(%q) = %q, want %q", id, got, want)
		}
	}
}

const corrections = `{
  "claude-opus-5-6": {"spellings": ["Team-Smart"], "prices": [{"from": "2027-02-01", "input": 2}]},
  "anthropic/claude-sonnet-5.5": {"prices": [{"output": 9}]},
  "claude-haiku-5-5": {"prices": [{"longPrompt": {"above": 0}}]},
  "qwen3-coder-plus": {"prices": [{"input": 2, "output": 3, "cacheRead": 0.5}]},
  "glm-9": {"window": 128000, "prices": [{"from": "2027-01-01", "input": 1, "output": 3, "cacheRead": 0.5}]}
}
`

func TestLoadLaysCorrectionsOverTheTable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "models.json")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(corrections, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := models.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	write := models.Usage{CacheWrite1h: 1e6, Output: 1e6}
	wantCost(t, table, "team-smart[1m]", "2027-01-31", write, 28)
	wantCost(t, table, "claude-opus-5-6", "2027-02-01", write, 24)
	wantCost(t, table, "claude-sonnet-5-5", "2026-10-01", models.Usage{Output: 1e6, CacheRead: 1e6}, 9.2)
	wantCost(t, table, "claude-sonnet-5-5", "2026-11-01", models.Usage{Output: 1e6, CacheRead: 1e6}, 9.1)
	wantCost(t, table, "claude-haiku-5-5", "2027-01-01", models.Usage{Input: 1e6}, 0.1)
	wantCost(t, table, "qwen3-coder-plus", "2027-01-01", write, 7)
	wantCost(t, table, "zai/GLM-9", "2026-01-01", write, 5)
	wantCost(t, models.Builtin(), "claude-opus-5-6", "2027-02-01", write, 28)
}

func TestLoadNeedsNoFile(t *testing.T) {
	table, err := models.Load(filepath.Join(t.TempDir(), "absent.json"))
	if err != nil {
		t.Fatal(err)
	}
	wantCost(t, table, "claude-opus-5", "2027-01-01", models.Usage{Input: 1e6}, 5)
}

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": {},\n}":                "line 3 is not JSON",
		`{"claude-opus-5": {`:             "ends early",
		`{"opus-5": {}, "opus-5": {}}`:    "there twice",
		`{} {}`:                           "follows the closing brace",
		`[]`:                              "unexpected array",
		`{"claude-opus-5": {"input": 3}}`: `unknown field "input"`,
		`{"claude-opus-5": {"prices": [{"input": "3"}]}}`:             "line 1: unexpected string",
		`{"claude-opus-5": {"prices": [{"input": -3}]}}`:              `"input" is negative`,
		`{"claude-opus-5": {"prices": [{"from": "1/2/2027"}]}}`:       "YYYY-MM-DD",
		`{"claude-opus-5": {"prices": [{"longPrompt": {}}]}}`:         `"longPrompt" is new`,
		`{"claude-opus-9": {"prices": [{"input": 3}]}}`:               "this model is new",
		`{"claude-opus-5": {}, "aws/claude-opus-5": {}}`:              "the same model",
		`{"opus-5":{"spellings":["x"]},"opus-4":{"spellings":["X"]}}`: "also a spelling",
	} {
		if _, err := models.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%s) = %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(corrections)
	f.Fuzz(func(t *testing.T, text string) {
		table, err := models.Parse([]byte(text))
		if err != nil {
			return
		}
		for _, m := range table.All() {
			if cost := m.Cost(models.Usage{Input: 1, Output: 1, CacheRead: 1}, time.Time{}); cost < 0 {
				t.Errorf("%s costs %v", m.ID, cost)
			}
		}
	})
}

func FuzzParseID(f *testing.F) {
	f.Add("us.anthropic.claude-3-5-haiku-20241022-v1:0[1m]")
	f.Fuzz(func(t *testing.T, id string) {
		if release, ok := models.ParseID(id); ok {
			if again, _ := models.ParseID(release.ID()); again != release {
				t.Errorf("%q is %+v, whose own id is %+v", id, release, again)
			}
		}
	})
}

func BenchmarkCost(b *testing.B) {
	m, _ := models.Builtin().Lookup("claude-sonnet-5-5")
	at := day("2026-12-01")
	for b.Loop() {
		m.Cost(models.Usage{Input: 10, Output: 500, CacheRead: 90_000, CacheWrite1h: 300}, at)
	}
}
