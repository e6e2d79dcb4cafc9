package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

type sessionJSON struct {
	ID        string `json:"sessionId"`
	Period    string `json:"period"` // the id, as ccusage has it
	Agent     string `json:"agent"`
	Folder    string `json:"projectPath"`
	Directory string `json:"directory"`
	First     string `json:"firstActivity"`
	Last      string `json:"lastActivity"`
	summaryJSON
}

// Sessions sums by session, most expensive first. Subagents count for the session that started them.
func Sessions(h usage.History, o Options) Report {
	type summed struct {
		*usage.Session
		sum usage.Summary
	}
	h = h.Between(o.From, o.To)
	sessions := make([]*summed, len(h))
	for i := range h {
		sessions[i] = &summed{&h[i], h[i].Summary()}
	}
	slices.SortFunc(sessions, func(a, b *summed) int { return cmp.Or(cmp.Compare(b.sum.USD, a.sum.USD), cmp.Compare(a.ID, b.ID)) })
	rows := make([]sessionJSON, len(sessions))
	spent := sharesOf(h)
	total := spent.sum()
	for i, s := range sessions {
		rows[i] = sessionJSON{s.ID, s.ID, s.Agent, s.Folder, s.Directory, isoTime(s.sum.First), isoTime(s.sum.Last), summaryOf(s.sum)}
	}
	return Report{
		JSON:     map[string]any{"sessions": rows, "totals": totalsOf(total)},
		Unpriced: total.UnpricedModels(),
		Partial:  total.Partial,
		Table: func() *Table {
			t := newAgentTable(o, spent, "by session", column{name: "Session", left: true},
				column{name: "Project", left: true, shrinks: true}, column{name: "Last active", left: true, expendable: 2})
			for _, s := range sessions {
				last := textCell(o.local(s.sum.Last, minuteFormat))
				last.short = o.local(s.sum.Last, time.DateOnly)
				t.add(shares{{s.Agent, s.sum}}, ui.Plain, idCell(s.ID), o.pathCell(cmp.Or(s.Directory, s.Folder)), last)
			}
			return t.finish()
		},
	}
}

type entryJSON struct {
	Time string `json:"timestamp"`
	countersJSON
	Model    string            `json:"model"`
	Cost     float64           `json:"costUSD"`
	Source   transcript.Source `json:"source"`
	Unpriced bool              `json:"missingPricing,omitempty"`
	Partial  bool              `json:"partlyRecorded,omitempty"`
}

// Calls lists every call of one session.
func Calls(s usage.Session, o Options) Report {
	h := usage.History{s}.Between(o.From, o.To)
	total := h.Summary()
	entries := []entryJSON{}
	for _, c := range h.Calls() {
		entries = append(entries, entryJSON{isoTime(c.Time), countersOf(c.Tokens), modelName(c.Model, c.Fast), c.USD, c.Source, c.Unpriced, c.Partial})
	}
	return Report{
		JSON:     map[string]any{"sessionId": s.ID, "agent": s.Agent, "totalCost": total.USD, "totalTokens": total.Total(), "entries": ordered(o, entries)},
		Unpriced: total.UnpricedModels(),
		Partial:  total.Partial,
		Table: func() *Table {
			o.Breakdown = false
			t := newSummaryTable(o, "Calls of session "+s.ID, column{name: "Time", left: true}, column{name: "For", left: true, expendable: 2})
			for _, c := range h.Calls() {
				t.add(usage.Session{Calls: []usage.Call{*c}}.Summary(), ui.Plain, textCell(o.local(c.Time, time.DateTime)), textCell(string(c.Source)))
				cells := t.rows[len(t.rows)-1].cells
				cells[len(cells)-1] = fineCostCell(c.USD, c.Unpriced || c.Partial)
			}
			ordered(o, t.rows)
			return t.finish(total)
		},
	}
}

// ErrAmbiguous marks a name that fits several sessions.
var ErrAmbiguous = errors.New("give more of the id")

// FindSession finds a session by its id, or by a start or an end that no other id has.
// An empty name is the session that was active last.
func FindSession(h usage.History, name string) (usage.Session, error) {
	if s, ok := h.Session(name); ok {
		return s, nil
	}
	name = strings.ToLower(strings.TrimSpace(name))
	matches := slices.DeleteFunc(slices.Clone(h), func(s usage.Session) bool {
		id := strings.ToLower(s.ID)
		return !strings.HasPrefix(id, name) && !strings.HasSuffix(id, name)
	})
	switch {
	case len(matches) == 0 && name == "":
		return usage.Session{}, fmt.Errorf("no session has made a call yet")
	case len(matches) == 0:
		return usage.Session{}, fmt.Errorf(`no session's id starts or ends with %q: "cloudcli-usage session" lists them`, name)
	case len(matches) > 1 && name != "":
		return usage.Session{}, fmt.Errorf("%d sessions match %q, such as %s and %s: %w", len(matches), name, matches[0].ID, matches[1].ID, ErrAmbiguous)
	}
	return slices.MaxFunc(matches, func(a, b usage.Session) int {
		return a.Calls[len(a.Calls)-1].Time.Compare(b.Calls[len(b.Calls)-1].Time)
	}), nil
}

type projectJSON struct {
	Path        string   `json:"path"`
	Directories []string `json:"directories"`
	Sessions    int      `json:"sessions"`
	First       string   `json:"firstActivity"`
	Last        string   `json:"lastActivity"`
	agentsJSON
	summaryJSON
}

// Projects sums by repository, most expensive first. See [usage.History.Projects] for repositories.
func Projects(h usage.History, o Options, repositories map[string]string) Report {
	h = h.Between(o.From, o.To)
	projects, spent := h.Projects(repositories), sharesOf(h)
	total, rows, byProject := spent.sum(), make([]projectJSON, len(projects)), make([]shares, len(projects))
	for i, p := range projects {
		var directories []string
		for _, s := range p.Sessions {
			directories = append(directories, cmp.Or(s.Directory, s.Folder))
		}
		slices.Sort(directories)
		byProject[i] = sharesOf(p.Sessions)
		rows[i] = projectJSON{p.Path, slices.Compact(directories), len(p.Sessions), isoTime(p.First), isoTime(p.Last), o.agentsOf(byProject[i]), summaryOf(p.Summary)}
	}
	return Report{
		JSON:     map[string]any{"projects": rows, "totals": totalsOf(total)},
		Unpriced: total.UnpricedModels(),
		Partial:  total.Partial,
		Table: func() *Table {
			t := newAgentTable(o, spent, "by project",
				column{name: "Project", left: true, shrinks: true}, column{name: "Sessions", expendable: 2})
			for i, p := range projects {
				first := len(t.rows)
				t.add(byProject[i], ui.Plain, o.pathCell(p.Path), countCell(int64(len(p.Sessions))))
				// The rows below a sum count each agent's own sessions.
				for j, r := range t.rows[first+1:] {
					count := countCell(int64(len(p.Sessions.ByAgent()[byProject[i][j].agent])))
					for _, part := range r.parts {
						part.cells[1].value = count.value
					}
					r.cells[1] = count
				}
			}
			return t.finish()
		},
	}
}
