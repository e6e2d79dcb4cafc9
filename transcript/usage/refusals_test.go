package usage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func sumOfRows(t *testing.T, rows ...string) usage.Summary {
	t.Helper()
	sessions, end, err := new(transcript.Scanner).Scan(t.Context(), transcript.File{Session: "s"}, strings.NewReader(strings.Join(rows, "\n")+"\n"), transcript.Position{})
	if err != nil || end.Damaged > 0 {
		t.Fatal(err, end)
	}
	return usage.Price(sessions, models.Builtin(), usage.Auto).Summary()
}

func replyRow(id, members string) string {
	return `{"type":"assistant","timestamp":"2026-12-01T10:00:05Z","message":{"id":"` + id + `",` + members + `}}`
}

// The refused prompt costs $4, and the answer $1.25.
func TestRefusalsCostWhatIsBilled(t *testing.T) {
	const tokens = `"input_tokens":200000,"output_tokens":10000`
	answer := replyRow("answer", `"model":"claude-opus-4-8","usage":{`+tokens+`}`)
	refused := func(category string, output int) string {
		return replyRow("refused", fmt.Sprintf(`"model":"claude-fable-5-2","content":[],"stop_reason":"refusal","stop_details":{"category":%s},"usage":{"input_tokens":500000,"output_tokens":%d}`, category, output))
	}
	notice := func(second int, category string) string {
		return fmt.Sprintf(`{"type":"system","subtype":"model_refusal_fallback","timestamp":"2026-12-01T10:00:0%dZ","originalModel":"claude-fable-5-2","apiRefusalCategory":%s,"retractedMessageUuids":[]}`, second, category)
	}
	total := func(input, output int) string {
		return fmt.Sprintf(`{"type":"cost-state","modelUsage":{"claude-fable-5-2":{"inputTokens":%d,"outputTokens":%d,"costUSD":9},"claude-opus-4-8":{"inputTokens":200000,"outputTokens":10000,"costUSD":1.25}}}`, input, output)
	}
	onServer := func(content string) string {
		return replyRow("answer", `"model":"claude-opus-4-8","content":[`+content+`],"usage":{`+tokens+
			`,"iterations":[{"type":"message","model":"claude-fable-5-2","input_tokens":500000,"output_tokens":0},{"type":"fallback_message",`+tokens+`}]}`)
	}
	block := func(category string) string {
		return `{"type":"fallback","from":{"model":"claude-fable-5-2"},"trigger":{"category":"` + category + `"}}`
	}
	for name, c := range map[string]struct {
		rows    []string
		usd     float64
		atLeast bool
	}{
		"free, in the total alone":     {[]string{notice(1, `"cyber"`), answer, total(500_000, 0)}, 1.25, false},
		"with no category":             {[]string{notice(1, "null"), answer, total(500_000, 0)}, 1.25, false},
		"billed, in the total alone":   {[]string{notice(1, `"bio"`), answer, total(500_000, 0)}, 5.25, false},
		"billed, with no total":        {[]string{notice(1, `"bio"`), answer}, 1.25, true},
		"one of each":                  {[]string{notice(1, `"bio"`), notice(2, `"cyber"`), answer, total(1_000_000, 0)}, 5.25, true},
		"free, beside a hidden call":   {[]string{notice(1, `"cyber"`), answer, total(501_000, 1000)}, 1.29, true},
		"free, with a row":             {[]string{refused(`"cyber"`, 0), answer, total(500_000, 0)}, 1.25, false},
		"billed, with a row":           {[]string{refused(`"frontier_llm"`, 0), answer, total(500_000, 0)}, 5.25, false},
		"billed, with row and notice":  {[]string{refused(`"bio"`, 0), notice(6, `"bio"`), answer}, 5.25, false},
		"after some output":            {[]string{refused(`"cyber"`, 1000), answer}, 5.29, false},
		"on the server, free":          {[]string{onServer(block("cyber")), onServer("")}, 1.25, false},
		"on the server, billed":        {[]string{onServer(""), onServer(block("bio")), onServer("")}, 5.25, false},
		"on the server, with a notice": {[]string{onServer(""), notice(6, `"reasoning_extraction"`)}, 5.25, false},
		"on the server, untold":        {[]string{onServer("")}, 1.25, true},
	} {
		if sum := sumOfRows(t, c.rows...); !sameUSD(sum.USD, c.usd) || sum.AtLeast() != c.atLeast {
			t.Errorf("%s: $%v, a lower bound: %v; want $%v, %v", name, sum.USD, sum.AtLeast(), c.usd, c.atLeast)
		}
	}
}

func TestAPlaceholderForTheOutputIsKeptAndMarked(t *testing.T) {
	row := func(stop, block string, output int) string {
		return replyRow("m", fmt.Sprintf(`"model":"claude-opus-4-6","stop_reason":%s,"content":[%s],"usage":{"input_tokens":3,"output_tokens":%d}`, stop, block, output))
	}
	words := strings.Repeat("word ", 8000)
	text := `{"type":"text","text":"` + words + `"}`
	for name, c := range map[string]struct {
		rows    []string
		output  int64
		partial int
	}{
		"never finished":        {[]string{row("null", text, 2), row("null", `{"type":"text","text":"Hi"}`, 2)}, 2, 1},
		"a failed stream":       {[]string{row(`"end_turn"`, text, 1)}, 1, 1},
		"a tool's input":        {[]string{row("null", `{"type":"tool_use","input":{"content":"`+words+`"}}`, 25)}, 25, 1},
		"finished by a row":     {[]string{row("null", text, 2), row(`"end_turn"`, "", 8000)}, 8000, 0},
		"counted in full":       {[]string{row("null", text, 8000)}, 8000, 0},
		"short, with signature": {[]string{row("null", `{"type":"thinking","thinking":"Hm","signature":"`+words+`"}`, 4)}, 4, 0},
	} {
		if sum := sumOfRows(t, c.rows...); sum.Output != c.output || sum.Partial != c.partial {
			t.Errorf("%s: %d tokens and %d partial, want %d and %d", name, sum.Output, sum.Partial, c.output, c.partial)
		}
	}
}
