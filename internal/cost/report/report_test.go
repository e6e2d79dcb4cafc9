package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

var noon = time.Date(2026, 12, 10, 12, 0, 0, 0, time.UTC)

var daily = PeriodOptions{Calendar: usage.Calendar{Unit: usage.Daily}}

func call(after time.Duration, usd float64) usage.Call {
	return usage.Call{Time: noon.Add(after), Model: "claude-opus-5", Source: transcript.Reply, USD: usd, Context: 50_000,
		Tokens: transcript.Tokens{Input: 1234, Output: 56_789, CacheRead: 123_456_789}}
}

func sample() (usage.History, Options) {
	unpriced, hidden := call(-48*time.Hour, 0), call(-time.Minute, 0.5)
	unpriced.Model, unpriced.Unpriced, hidden.Source = "=cmd|\x1b[2J", true, transcript.Hidden
	return usage.History{
		{Agent: "claude", ID: "11111111-aaaa", Folder: "-home-dev-shop", Directory: "/home/dev/shop", Calls: []usage.Call{call(-3*time.Hour, 1), call(-2*time.Hour, 1), call(-time.Hour, 9), hidden}},
		{Agent: "claude", ID: "@SUM(A1)", Folder: "-x", Directory: "/srv/a very long path/完了完了完了完了完了完了完了/x;=1+1\x1b]0;title\a", Calls: []usage.Call{unpriced}},
	}, Options{Now: noon, Prices: models.Builtin(), Home: "/home/dev", Breakdown: true}
}

func allReports() map[string]Report {
	h, o := sample()
	return map[string]Report{
		"daily": Periods(h, o, daily), "instances": Periods(h, o, PeriodOptions{Calendar: usage.Calendar{Unit: usage.Monthly}, Instances: true}),
		"sessions": Sessions(h, o), "calls": Calls(h[1], o), "projects": Projects(h, o, nil), "turns": Replies(h[0], o), "prices": Prices(h, o),
		"blocks": Blocks(h, o, BlockOptions{Length: usage.BlockLength, TokenLimit: LargestBlock}),
		"check":  Check([]usage.Comparison{{Session: h[1].ID, Model: "-m", Time: noon, Ours: usage.Totals{USD: 1}}}, o),
	}
}

func draw(t *testing.T, r Report, style Style) string {
	var out strings.Builder
	if err := r.Table().Write(&out, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTablesFitAndKeepTheCost(t *testing.T) {
	for name, report := range allReports() {
		for _, width := range []int{1, 12, 50, 60, 80, 120, 200} {
			text := draw(t, report, Style{Width: width})
			for line := range strings.SplitSeq(text, "\n") {
				if uniseg.StringWidth(line) > width || strings.ContainsAny(line, "\x1b\a") {
					t.Errorf("%s at %d: %q", name, width, line)
				}
			}
			if (name == "daily" || name == "sessions" || name == "projects") && width >= 50 && !strings.Contains(text, "≥$11.50\n") {
				t.Errorf("%s at %d has lost its total:\n%s", name, width, text)
			}
		}
	}
}

func TestDailyTable(t *testing.T) {
	h, o := sample()
	h[1].Calls[0].Model = "glm-5"
	const want = `Claude Code, daily, at API rates

Date        Models                 Output  Tokens     Cost
──────────────────────────────────────────────────────────
2026-12-08                            57k    124M        –
            glm-5                     57k    124M        –
2026-12-10                           227k    494M   $11.50  ▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇
            Opus 5                   170k    371M   $11.00
            Opus 5 (hidden calls)     57k    124M    $0.50
──────────────────────────────────────────────────────────
Total                                284k    618M  ≥$11.50
`
	if got := draw(t, Periods(h, o, daily), Style{Width: 80}); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for name, report := range allReports() {
		var out strings.Builder
		if err := report.Table().WriteCSV(&out); err != nil {
			t.Fatal(err)
		}
		records, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil || len(records) < 2 || strings.Contains(out.String(), "\x1b") || strings.Contains(out.String(), ";=") {
			t.Fatalf("%s: %v\n%s", name, err, &out)
		}
		for _, record := range records {
			for _, field := range record {
				if strings.IndexAny(field, "=+-@") == 0 {
					t.Errorf("%s: %q", name, field)
				}
			}
		}
	}
}

func TestWithoutCost(t *testing.T) {
	for name, report := range allReports() {
		if name == "check" {
			continue
		}
		report, err := report.WithoutCost()
		text, _ := json.Marshal(report.JSON)
		if table := draw(t, report, Style{}); err != nil || strings.Contains(strings.ToLower(string(text)), "cost") || strings.Contains(table, "$") {
			t.Errorf("%s: %v\n%s\n%s", name, err, text, table)
		}
	}
}

func TestFindSession(t *testing.T) {
	h := usage.History{{ID: "abc-1", Calls: []usage.Call{call(time.Hour, 1)}}, {ID: "abd-2", Calls: []usage.Call{call(0, 1)}}}
	for name, want := range map[string]string{"": "abc-1", "ABD": "abd-2", "-2": "abd-2", "ab": "2 sessions match", "z": "no session"} {
		if s, err := FindSession(h, name); !strings.HasPrefix(s.ID+strings.TrimPrefix(fmt.Sprint(err), "<nil>"), want) {
			t.Errorf("%q: %s, %v", name, s.ID, err)
		}
	}
}

func TestStatusLine(t *testing.T) {
	h, o := sample()
	const session = `"session_id":"11111111-aaaa","model":{"id":"claude-opus-5"}`
	limits := fmt.Sprintf(`,"rate_limits":{"five_hour":{"used_percentage":42,"resets_at":%d},"seven_day":{"used_percentage":58.6,"resets_at":%d}}`,
		noon.Add(210*time.Minute).Unix(), noon.Add(50*time.Hour).Unix())
	for input, want := range map[string]string{
		session: "🤖 Opus 5 | 💰 $11.50 session / $11.50 today / $11.50 block (2h00m left) | 🔥 $3.85/hr | 🧠 50,000 (5%)",
		session + limits + `,"cost":{"total_cost_usd":12},"context_window":{"used_percentage":13,"current_usage":{"input_tokens":10,"cache_read_input_tokens":52000}}`: "🤖 Opus 5 | 💰 $12.00 session / $11.50 today / $9.50 block (3h30m left) | 🔥 $9.66/hr | 📊 5h 42% / weekly 59% (2d2h left) | 🧠 52,010 (13%)",
		session + `,"context_window":{"current_usage":null},"rate_limits":{"five_hour":{"used_percentage":99,"resets_at":5}}`:                                          "🤖 Opus 5 | 💰 $11.50 session / $11.50 today / $11.50 block (2h00m left) | 🔥 $3.85/hr | 🧠 –",
	} {
		in, err := ParseStatusInput([]byte("{"+input+"}"), noon)
		status := Status{StatusInput: in, History: h, Now: noon, Prices: o.Prices, CostSource: "auto"}
		if got := status.Line().String(); err != nil || got != want {
			t.Errorf("%v\n got %s\nwant %s", err, got, want)
		}
		if status.Incomplete = true; !strings.Contains(status.Line().String(), "– today (reading history)") {
			t.Errorf("during a first read: %s", status.Line())
		}
	}
}

func TestAnIdleSessionDoesNotShareOldLimits(t *testing.T) {
	h, _ := sample()
	store := limits.Store(filepath.Join(t.TempDir(), "limits.json"))
	for i, percent := range []float64{42, 7} { // the second session has been idle for two days
		in := StatusInput{Session: h[i].ID, Limits: []limits.Limit{{Kind: limits.SevenDays, Percent: percent, ResetsAt: noon.Add(time.Hour)}}}
		err := Status{StatusInput: in, History: h, Now: noon}.ShareLimits(store)
		if got := store.Load(noon); err != nil || len(got) != 1 || got[0].Percent != 42 {
			t.Errorf("%+v, %v", got, err)
		}
	}
}

func TestAnEmptyTableSaysWhereItLooked(t *testing.T) {
	h, o := sample()
	o.Folders = []string{"/home/dev/.claude/projects", "/srv/claude/projects"}
	later := o
	later.From, later.To = noon.Add(12*time.Hour), noon.Add(60*time.Hour)
	for want, report := range map[string]Report{
		"No calls in ~/.claude/projects or /srv/claude/projects. CLAUDE_CONFIG_DIR": Sessions(nil, o),
		"No calls from 2026-12-11 up to 2026-12-12 in ":                             Projects(h, later, nil),
		`No calls of project "shoq" in `:                                            Periods(h, o, PeriodOptions{Project: "shoq", Instances: true}),
		"No active block in ":                                                       Blocks(h[1:], o, BlockOptions{OnlyActive: true}),
	} {
		if got := draw(t, report, Style{}); !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
