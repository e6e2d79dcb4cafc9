package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// A share is what one agent spent.
type share struct {
	agent string
	usage.Summary
}

// shares are most expensive first.
type shares []share

func sharesOf(h usage.History) (all shares) {
	for agent, part := range h.ByAgent() {
		all = all.with(agent, part.Summary())
	}
	return all
}

func (all shares) with(agent string, s usage.Summary) shares {
	i := slices.IndexFunc(all, func(s share) bool { return s.agent == agent })
	if i < 0 {
		i, all = len(all), append(all, share{agent: agent})
	}
	all[i].Merge(s)
	slices.SortFunc(all, func(a, b share) int { return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(a.agent, b.agent)) })
	return all
}

func (all shares) sum() (sum usage.Summary) {
	if len(all) == 1 {
		return all[0].Summary
	}
	for _, s := range all {
		sum.Merge(s.Summary)
	}
	return sum
}

func (all shares) names() []string {
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.agent
	}
	slices.Sort(names)
	return names
}

// periodsByAgent gives the periods oldest first, and each one's shares by its start in Unix seconds.
func periodsByAgent(h usage.History, c usage.Calendar, o Options) ([]usage.Period, map[int64]shares) {
	starts, byStart := map[int64]usage.Period{}, map[int64]shares{}
	for agent, part := range h.ByAgent() {
		for _, period := range part.Periods(c, o.Now.Location()) {
			key := period.Start.Unix()
			starts[key], byStart[key] = period, byStart[key].with(agent, period.Summary)
		}
	}
	var periods []usage.Period
	for _, key := range slices.Sorted(maps.Keys(starts)) {
		periods = append(periods, usage.Period{Start: starts[key].Start, Summary: byStart[key].sum()})
	}
	return periods, byStart
}

// agentsJSON has the keys of ccusage's reports on all agents.
type agentsJSON struct {
	Agent    string `json:"agent"`
	Metadata struct {
		Agents []string `json:"agents"`
	} `json:"metadata"`
	Shares []shareJSON `json:"agents,omitempty"`
}

type shareJSON struct {
	Agent string `json:"agent"`
	summaryJSON
}

func (o Options) agentsOf(all shares) agentsJSON {
	out := agentsJSON{Agent: "all"}
	if out.Metadata.Agents = all.names(); len(o.Agents) == 1 {
		out.Agent = o.Agents[0].Name
	}
	if o.ByAgent {
		for _, s := range all {
			out.Shares = append(out.Shares, shareJSON{s.agent, summaryOf(s.Summary)})
		}
		slices.SortFunc(out.Shares, func(a, b shareJSON) int { return cmp.Compare(a.Agent, b.Agent) })
	}
	return out
}

func agentNames(agents []*transcript.Agent) (names []string) {
	for _, agent := range agents {
		names = append(names, agent.Name)
	}
	return names
}

// agent also serves a name that only a later release knows, as from an import.
func (o Options) agent(name string) *transcript.Agent {
	if i := slices.IndexFunc(o.Agents, func(a *transcript.Agent) bool { return a.Name == name }); i >= 0 {
		return o.Agents[i]
	}
	if name == transcript.Claude.Name {
		return transcript.Claude
	}
	return &transcript.Agent{Name: name, Title: name}
}

func (o Options) agentCell(name string) cell {
	return cell{text: o.agent(name).Title, short: name, value: name}
}

// An agentTable is a summaryTable with a column for the agent, unless all calls are one agent's.
type agentTable struct {
	summaryTable
	total shares
	split bool
}

// newAgentTable takes what follows the agent in the title, such as "daily".
func newAgentTable(o Options, total shares, kind string, leading ...column) agentTable {
	subject := "All agents"
	if len(total) == 1 {
		subject = o.agent(total[0].agent).Title
	} else if len(o.Agents) == 1 {
		subject = o.Agents[0].Title
	}
	split := len(total) > 1 || o.ByAgent
	if split {
		// A spreadsheet's columns must not depend on which agents were used.
		leading = append(leading, column{name: "Agent", left: true, notInCSV: !o.ByAgent})
	}
	return agentTable{newSummaryTable(o, subject+", "+kind+", at API rates", leading...), total, split}
}

// add gives each agent a row, below their sum if there are several.
func (t agentTable) add(all shares, tone ui.Tone, leading ...cell) {
	switch leading = slices.Clip(leading); {
	case !t.split:
		t.summaryTable.add(all.sum(), tone, leading...)
	case len(all) == 1:
		t.summaryTable.add(all[0].Summary, tone, append(leading, t.options.agentCell(all[0].agent))...)
	default:
		sum := t.row(all.sum(), tone, append(leading, textCell("All")))
		sum.cells[len(leading)+1].text = ""
		sum.notInCSV, sum.partsOnlyInCSV = t.options.ByAgent, true
		t.rows = append(t.rows, sum)
		for _, s := range all {
			part := t.row(s.Summary, ui.Plain, append(unseen(leading), t.options.agentCell(s.agent)))
			part.bar, part.tokens, part.notInCSV = 0, 0, !t.options.ByAgent
			t.rows = append(t.rows, part)
		}
	}
}

func (t agentTable) finish() *Table {
	var spent []string
	for _, s := range t.total {
		spent = append(spent, t.options.agent(s.agent).Title+" "+humanize.Cost(s.USD, s.AtLeast()))
	}
	if len(spent) > 1 {
		t.notes = append(t.notes, "In all: "+strings.Join(spent, ", ")+".")
	}
	for _, s := range t.total {
		if agent := t.options.agent(s.agent); agent.Unrecorded != "" {
			t.notes = append(t.notes, agent.Title+" keeps no record of its calls for "+agent.Unrecorded+", so those are left out.")
		}
	}
	return t.summaryTable.finish(t.total.sum())
}
