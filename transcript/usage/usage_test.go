package usage_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const million = 1_000_000

func sessionsOf(t *testing.T, lines ...any) []transcript.Session {
	t.Helper()
	projects := t.TempDir()
	rows.Append(t, filepath.Join(projects, "-home-dev-shop", "one.jsonl"), lines...)
	snapshot, err := ledger.Ledger{Projects: []string{projects}}.Read(t.Context(), ledger.Query{})
	if err != nil || len(snapshot.Damaged) > 0 {
		t.Fatal(err, snapshot)
	}
	return snapshot.Sessions
}

func priced(t *testing.T, lines ...any) usage.History {
	t.Helper()
	return usage.Price(sessionsOf(t, lines...), models.Builtin(), usage.Auto)
}

// breakdown words each line of a summary as "model[ hidden] $usd".
func breakdown(h usage.History) string {
	var lines []string
	for _, m := range h.Summary().Models {
		line := fmt.Sprintf("%s $%.4f", m.Model, m.USD)
		if m.Unpriced > 0 {
			line = fmt.Sprintf("%s unpriced %d", m.Model, m.Total())
		}
		if m.Hidden {
			line = "hidden " + line
		}
		lines = append(lines, strings.TrimPrefix(line, "claude-"))
	}
	return strings.Join(lines, ", ")
}

func iterations(items ...string) string {
	return `,"iterations":[{` + strings.Join(items, "},{") + "}]"
}

func TestCountingRule(t *testing.T) {
	opus, fast := rows.Reply{Output: million}, rows.Reply{Output: million, Usage: `,"speed":"fast"`}
	total := func(usd int) string { return fmt.Sprintf(`{"type":"cost-state","totalCostUSD":%d}`+"\n", usd) }
	for name, c := range map[string]struct {
		lines []any
		want  string
	}{
		"a newer version is never given an older price": {[]any{rows.Reply{Model: "claude-opus-5-7", Output: 9}}, "opus-5-7 unpriced 9"},
		"an unknown answer is priced as asked": {
			[]any{rows.Reply{Model: "relay", Output: million, Fields: `,"requestedModel":"claude-sonnet-5"`}}, "sonnet-5 $10.0000"},
		"a known answer is priced as answered": {
			[]any{rows.Reply{Output: million, Fields: `,"requestedModel":"claude-sonnet-5"`}}, "opus-5 $25.0000"},
		"each message iteration is judged alone": {
			[]any{rows.Reply{Model: "claude-haiku-5-5", Input: 160_000, Usage: `,"server_tool_use":{"web_search_requests":1}` +
				iterations(`"type":"message","input_tokens":40000`, `"type":"message","input_tokens":120000`)}}, "haiku-5-5 $0.0740"},
		"an attempt before a fallback is billed if it gave output": {
			[]any{rows.Reply{Output: million, Usage: iterations(`"type":"message","model":"claude-sonnet-5","input_tokens":1000000`,
				`"type":"message","model":"claude-fable-5","output_tokens":100000`, `"type":"fallback_message","output_tokens":1000000`)}},
			"opus-5 $25.0000, fable-5 $5.0000"},
		"hour writes are at most all writes": {
			[]any{rows.Reply{Write: million, Usage: `,"cache_creation":{"ephemeral_1h_input_tokens":9000000}`}}, "opus-5 $10.0000"},
		"hidden calls are their own line, whatever the spelling": {
			[]any{opus, rows.CostState("one", `"claude-opus-5[1m]":{"outputTokens":1200000}`)}, "opus-5 $25.0000, hidden claude-opus-5 $5.0000"},
		"the last total counts, once": {
			[]any{opus, rows.CostState("one", `"claude-opus-5":{"outputTokens":1100000}`), rows.CostState("one", `"claude-opus-5":{"outputTokens":1200000}`),
				rows.CostState("one", `"claude-opus-5":{"outputTokens":1200000}`)}, "opus-5 $25.0000, hidden claude-opus-5 $5.0000"},
		"a resumed session keeps its hidden calls": {
			[]any{opus, rows.CostState("one", `"claude-opus-5":{"outputTokens":1200000}`), rows.Reply{After: time.Hour, Output: million}},
			"opus-5 $50.0000, hidden claude-opus-5 $5.0000"},
		"a total can be written before its last reply": {
			[]any{opus, rows.CostState("one", `"claude-opus-5":{"outputTokens":2200000}`), rows.Reply{After: time.Second, Output: million}},
			"opus-5 $50.0000, hidden claude-opus-5 $5.0000"},
		"a total below the rows takes nothing away":       {[]any{opus, rows.CostState("one", `"claude-opus-5":{"outputTokens":5}`)}, "opus-5 $25.0000"},
		"a total under another name is not counted twice": {[]any{opus, rows.CostState("one", `"smart":{"outputTokens":1000000}`)}, "opus-5 $25.0000"},
		"a total with another cache lifetime is not counted twice": {
			[]any{rows.Reply{Write: million}, rows.CostState("one", `"claude-opus-5":{"cacheCreationInputTokens":1000000,"cacheCreationEphemeral1hInputTokens":1000000}`)},
			"opus-5 $6.2500"},
		"many small hidden calls are no long prompt": {
			[]any{rows.CostState("one", `"claude-haiku-5-5":{"inputTokens":1000000}`)}, "hidden claude-haiku-5-5 $0.1000"},
		"hidden calls in fast mode cost what Claude Code says": {
			[]any{fast, rows.CostState("one", `"claude-opus-5":{"outputTokens":1200000,"costUSD":57.5}`)}, "opus-5 $50.0000, hidden claude-opus-5 $7.5000"},
		"a hidden long prompt costs what Claude Code says": {
			[]any{rows.CostState("one", `"claude-haiku-5-5":{"inputTokens":1000000,"costUSD":0.3}`)}, "hidden claude-haiku-5-5 $0.3000"},
		"Claude Code's other price for the rows is no hidden cost": {
			[]any{opus, rows.CostState("one", `"claude-opus-5":{"outputTokens":1200000,"costUSD":90}`)}, "opus-5 $25.0000, hidden claude-opus-5 $5.0000"},
		"a total with no tokens counts in dollars": {[]any{opus, total(26), total(28)}, "opus-5 $25.0000, hidden unknown $3.0000"},
		"a total beyond its models counts in dollars": {
			[]any{opus, strings.Replace(total(28), "}", `,"modelUsage":{"claude-opus-5":{"outputTokens":1040000,"costUSD":26}}}`, 1)},
			"opus-5 $25.0000, hidden unknown $2.0000, hidden claude-opus-5 $1.0000"},
		"dollars cannot be told from unpriced rows": {[]any{rows.Reply{Model: "relay", Output: 9}, total(28)}, "relay unpriced 9"},
		"a fork that does not name its origin counts nothing twice": {
			[]any{rows.Reply{ID: "m", Output: million}, rows.Reply{ID: "m", Output: million, Session: "a-fork"},
				rows.CostState("one", `"claude-opus-5":{"outputTokens":1000000}`), rows.CostState("a-fork", `"claude-opus-5":{"outputTokens":1000000}`)},
			"opus-5 $25.0000"},
		"a branch leaves its parent the hidden calls": {
			[]any{rows.Reply{ID: "m", Output: million}, rows.Reply{ID: "m", Output: million, Session: "a-branch", Fields: `,"forkedFrom":{"sessionId":"one"}`},
				rows.CostState("one", `"claude-opus-5":{"outputTokens":1200000}`)}, "opus-5 $25.0000, hidden claude-opus-5 $5.0000"},
		"a compaction on the server is not in the total": {
			[]any{rows.Reply{Output: million, Usage: iterations(`"type":"compaction","output_tokens":200000`)},
				rows.CostState("one", `"claude-opus-5":{"outputTokens":1200000}`)}, "opus-5 $30.0000, hidden claude-opus-5 $5.0000"},
	} {
		if got := breakdown(priced(t, c.lines...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestModesAndCorrectedPrices(t *testing.T) {
	sessions := sessionsOf(t, rows.Reply{ID: "a", Output: million, Fields: `,"costUSD":7`}, rows.Reply{ID: "b", Model: "old", Output: 1, Fields: `,"costUSD":2`})
	for mode, want := range map[usage.Mode]string{
		usage.Auto: "opus-5 $25.0000, old $2.0000", usage.Calculate: "opus-5 $25.0000, old unpriced 1", usage.Display: "opus-5 $7.0000, old $2.0000",
	} {
		if got := breakdown(usage.Price(sessions, models.Builtin(), mode)); got != want {
			t.Errorf("%s: got %s, want %s", mode, got, want)
		}
	}
	corrected, err := models.Parse([]byte(`{"claude-opus-5": {"prices": [{"output": 30}]}}`))
	if got := usage.Price(sessions, corrected, usage.Calculate).Summary().USD; err != nil || got != 30 {
		t.Errorf("with a corrected price: %v, %v", got, err)
	}
}

func TestCompare(t *testing.T) {
	for state, want := range map[string]usage.Verdict{
		`"outputTokens":1200000,"costUSD":30`: usage.Agrees,
		`"outputTokens":1000000,"costUSD":20`: usage.PricesDiffer,
		`"outputTokens":200000,"costUSD":5`:   usage.OtherCalls,
	} {
		got := usage.Compare(sessionsOf(t, rows.Reply{Output: million}, rows.CostState("one", `"claude-opus-5[1m]":{`+state+`}`)), models.Builtin())
		if len(got) != 1 || got[0].Verdict() != want {
			t.Errorf("%s: %+v, want %s", state, got, want)
		}
	}
}

func TestPeriodsWhereTheClocksChangeAtMidnight(t *testing.T) {
	for zoneName, day := range map[string]string{"America/Santiago": "2026-09-06", "America/Havana": "2026-11-01", "Asia/Beirut": "2026-03-29"} {
		zone, err := time.LoadLocation(zoneName)
		if err != nil {
			t.Fatal(err)
		}
		date, _ := time.Parse(time.DateOnly, day)
		var calls []usage.Call
		want := map[string]int{}
		for at := date.AddDate(0, 0, -1); at.Before(date.AddDate(0, 0, 2)); at = at.Add(30 * time.Minute) {
			calls = append(calls, usage.Call{Time: at})
			want[at.In(zone).Format(time.DateOnly)]++
		}
		for _, p := range (usage.History{{Calls: calls}}).Days(zone) {
			if label := p.Start.Format(time.DateOnly); p.Calls != want[label] {
				t.Errorf("%s, %s: %d calls, want %d", zoneName, label, p.Calls, want[label])
			}
		}
	}
}

func TestBlocks(t *testing.T) {
	h := priced(t, rows.Reply{After: 40 * time.Minute, Output: 1}, rows.Reply{After: 5 * time.Hour, Output: 1, Session: "two"},
		rows.Reply{After: 5*time.Hour + time.Millisecond, Output: million}, rows.Reply{After: 6*time.Hour + time.Millisecond, Output: million})
	blocks := h.Blocks(usage.BlockLength)
	if len(blocks) != 2 || !blocks[0].Start.Equal(rows.Start) || blocks[0].Calls != 2 || !blocks[1].Start.Equal(rows.Start.Add(5*time.Hour)) {
		t.Fatalf("%+v", blocks)
	}
	now := rows.Start.Add(8 * time.Hour)
	active, _ := h.ActiveBlock(now)
	if tokens, usd, ok := active.Projection(now); !ok || tokens != 6*million || !sameUSD(usd, 150) {
		t.Errorf("projection: %d, %v, %v", tokens, usd, ok)
	}
	if _, ok := h.ActiveBlock(rows.Start.Add(10 * time.Hour)); ok {
		t.Error("a block is active at its end")
	}
}

func TestRepliesSayWhy(t *testing.T) {
	const hour = `,"cache_creation":{"ephemeral_1h_input_tokens":1000000}`
	turns := priced(t,
		rows.Reply{Write: 50_000, Usage: hour},
		rows.Reply{After: time.Minute, Read: 50_000, Output: 3000},
		rows.Reply{After: 2 * time.Minute, Input: 900_000, Fields: `,"isSidechain":true`},
		rows.Reply{After: 30 * time.Minute, Write: 50_000, Usage: `,"cache_creation":{"ephemeral_5m_input_tokens":50000}`},
		rows.Reply{After: 40 * time.Minute, Write: 50_000},
		rows.Reply{After: 41 * time.Minute, Read: 50_000, Write: 20_000},
		rows.Reply{After: 42 * time.Minute, Write: 70_000, Model: "claude-sonnet-5"},
		rows.Compaction(43*time.Minute),
		rows.Reply{After: 44 * time.Minute, Write: 60_000},
		rows.Reply{After: 45 * time.Minute, Read: 120_000, Usage: iterations(`"type":"message","cache_read_input_tokens":59000`,
			`"type":"advisor_message","input_tokens":1000000`, `"type":"message","cache_read_input_tokens":61000`)},
		rows.Reply{After: 46 * time.Minute, Read: 61_000},
	)[0].Turns()
	var reasons []usage.Reason
	for _, turn := range turns {
		reasons = append(reasons, turn.Reason)
	}
	want := []usage.Reason{usage.FirstWrite, usage.LongReply, usage.CacheMiss, usage.AfterPause, usage.AddedContext,
		usage.ModelChanged, usage.AfterCompaction, usage.Consulted, ""}
	if !slices.Equal(reasons, want) {
		t.Fatalf("got %q", reasons)
	}
	if turn := turns[7]; turn.Number != 8 || turn.Context != 61_000 || turn.Growth != 1000 || turn.CacheHit() != 1 || !sameUSD(turn.USD, 5.06) {
		t.Errorf("%+v", turn)
	}
}
