package report

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func withModel(model string, c usage.Call) usage.Call {
	c.Model = model
	return c
}

func twoAgents() (usage.History, Options) {
	return usage.History{
			{Agent: "claude", ID: "a", Directory: "/shop", Calls: []usage.Call{call(-24*time.Hour, 1), call(0, 2)}},
			{Agent: "other", ID: "b", Directory: "/shop", Calls: []usage.Call{withModel("gpt-5.4", call(0, 4))}},
		}, Options{Now: noon, Prices: models.Builtin(),
			Agents: []*transcript.Agent{transcript.Claude, {Name: "other", Title: "The Other", Unrecorded: "titles"}}}
}

func wantJSON(t *testing.T, r Report, want map[string]string) {
	t.Helper()
	text, _ := json.Marshal(r.JSON)
	for path, want := range want {
		if got := gjson.GetBytes(text, path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestATableSaysWhichAgentSpentWhat(t *testing.T) {
	h, o := twoAgents()
	const want = `All agents, daily, at API rates

Date        Agent   Tokens   Cost
─────────────────────────────────
2026-12-09  claude    124M  $1.00  ▇▇▇
2026-12-10  All       247M  $6.00  ▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇
            other     124M  $4.00
            claude    124M  $2.00
─────────────────────────────────
Total                 371M  $7.00

In all: The Other $4.00, Claude Code $3.00.
The Other keeps no record of its calls for titles, so those are left out.
`
	if got := draw(t, Periods(h, o, daily), Style{Compact: true}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestJSONHasTheKeysOfBothOfCCUsagesShapes(t *testing.T) {
	h, o := twoAgents()
	wantJSON(t, Periods(h, o, daily), map[string]string{"daily.1.date": `"2026-12-10"`, "daily.1.period": `"2026-12-10"`, "daily.1.agent": `"all"`,
		"daily.#.metadata.agents": `[["claude"],["claude","other"]]`, "daily.1.totalCost": "6", "daily.1.agents": ""})
	wantJSON(t, Sessions(h, o), map[string]string{"sessions.#.agent": `["other","claude"]`, "sessions.#.period": `["b","a"]`})
	o.ByAgent = true
	wantJSON(t, Periods(h, o, daily), map[string]string{"daily.1.agents.#.agent": `["claude","other"]`, "daily.1.agents.#.totalCost": "[2,4]"})
	wantJSON(t, Projects(h, o, nil), map[string]string{"projects.0.agents.#.totalCost": "[3,4]"})
	o.Agents = o.Agents[:1]
	wantJSON(t, Periods(h[:1], o, daily), map[string]string{"daily.0.agent": `"claude"`})
}

func TestCSVHasAgentsOnlyWhenAskedAndAlwaysSumsToTheTotal(t *testing.T) {
	h, o := twoAgents()
	for _, c := range []struct {
		byAgent, breakdown bool
		want               string
	}{
		{false, false, "Project,Sessions,Models|/shop,2,gpt-5.4 claude-opus-5=7"},
		{false, true, "Project,Sessions,Models|/shop,2,gpt-5.4=4|/shop,2,claude-opus-5=3"},
		{true, false, "Project,Sessions,Agent,Models|/shop,1,other,gpt-5.4=4|/shop,1,claude,claude-opus-5=3"},
		{true, true, "Project,Sessions,Agent,Models|/shop,1,other,gpt-5.4=4|/shop,1,claude,claude-opus-5=3"},
	} {
		o.ByAgent, o.Breakdown = c.byAgent, c.breakdown
		var out strings.Builder
		if err := Projects(h, o, nil).Table().WriteCSV(&out); err != nil {
			t.Fatal(err)
		}
		var rows []string
		for line := range strings.Lines(out.String()) {
			cells := strings.Split(strings.TrimSpace(line), ",")
			row := strings.Join(cells[:len(cells)-6], ",")
			if cost, ok := strings.CutSuffix(cells[len(cells)-1], ".000000"); ok {
				row += "=" + cost
			}
			rows = append(rows, row)
		}
		if got := strings.Join(rows, "|"); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAModelHasOneRowHoweverItIsSpelled(t *testing.T) {
	h, o := twoAgents()
	h[0].Calls, o.Breakdown = nil, true
	for _, id := range []string{"claude-sonnet-4-6", "anthropic/claude-4-6-sonnet", "anthropic/claude-sonnet-4.6", "anthropic/claude-4.6-sonnet-20260217", "a/new", "b/NEW"} {
		h[0].Calls = append(h[0].Calls, withModel(id, call(0, 1)))
	}
	r := Periods(h[:1], o, daily)
	if text := draw(t, r, Style{}); strings.Count(text, "Sonnet 4.6") != 1 || !strings.Contains(text, "$4.00") || !strings.Contains(text, "$2.00") {
		t.Errorf("got\n%s", text)
	}
	wantJSON(t, r, map[string]string{"daily.0.modelBreakdowns.#": "6"})
}

func TestAProjectHasItsWorktrees(t *testing.T) {
	h, o := twoAgents()
	h[1].Directory = "/trees/fix"
	p := daily
	p.Repositories = map[string]string{"/trees/fix": "/shop", "/shop": "/shop"}
	for project, want := range map[string]string{"shop": "7", "/shop/": "7", "fix": "4", "trees": "0"} {
		p.Project = project
		wantJSON(t, Periods(h, o, p), map[string]string{"totals.totalCost": want})
	}
}

func TestRepliesOfSomeDaysStillGiveTheSessionsCost(t *testing.T) {
	h, o := twoAgents()
	h[0].Calls[1].Tokens = transcript.Tokens{Input: 24, CacheRead: 976}
	for from, want := range map[time.Time][]string{
		{}:                  {"The session cost $3.00. ", " 98% "},
		noon:                {"The session cost $3.00 in all, and $2.00 on these days. "},
		noon.Add(time.Hour): {"The session cost $3.00 in all, and $0.00 on these days. "},
	} {
		o.From = from
		for _, want := range want {
			if text := draw(t, Replies(h[0], o), Style{}); !strings.Contains(text, want) {
				t.Errorf("no %q in\n%s", want, text)
			}
		}
	}
}

func TestAPartlyRecordedCallMakesEveryCostALowerBound(t *testing.T) {
	h, o := twoAgents()
	h = h[:1]
	h[0].Calls[1].Partial = true
	for name, r := range map[string]Report{"daily": Periods(h, o, daily), "sessions": Sessions(h, o), "projects": Projects(h, o, nil),
		"calls": Calls(h[0], o), "turns": Replies(h[0], o), "blocks": Blocks(h, o, BlockOptions{Length: usage.BlockLength})} {
		text, _ := json.Marshal(r.JSON)
		if table := draw(t, r, Style{}); !strings.Contains(table, "≥$3.00") || !strings.Contains(string(text), `"partlyRecorded`) ||
			!strings.Contains(strings.Join(r.PartialWarning(), ""), "for 1 call, the log lacks the real count of output") {
			t.Errorf("%s: %q\n%s\n%s", name, r.PartialWarning(), table, text)
		}
	}
}
