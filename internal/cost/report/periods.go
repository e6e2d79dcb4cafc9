package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

type periodJSON struct {
	Date    string `json:"date,omitempty"`
	Week    string `json:"week,omitempty"`
	Month   string `json:"month,omitempty"`
	Period  string `json:"period"`
	Project string `json:"project,omitempty"`
	agentsJSON
	summaryJSON
}

// PeriodOptions choose the periods, and the sessions that count in them.
type PeriodOptions struct {
	usage.Calendar
	// Project, if set, is a session's folder name, its directory or the last element of that.
	// If it names a repository in Repositories, which is as for [usage.History.Projects], that repository's worktrees count too.
	Project      string
	Repositories map[string]string
	// Instances gives each project folder its own rows. Aliases rename them in the table.
	Instances bool
	Aliases   map[string]string
}

// A periodGroup is the periods of all sessions, or of one project folder.
type periodGroup struct {
	project string
	name    []cell // leads each row; empty for all sessions
	periods []usage.Period
	shares  map[int64]shares
}

// Periods sums by day, week or month.
func Periods(h usage.History, o Options, p PeriodOptions) Report {
	if h = p.inProject(h); !o.From.IsZero() || !o.To.IsZero() { // or it would only be copied
		h = h.Between(o.From, o.To)
	}
	columns := []column{{name: map[usage.Unit]string{usage.Daily: "Date", usage.Weekly: "Week", usage.Monthly: "Month"}[p.Unit], left: true}}
	members := map[string]any{}
	var groups []periodGroup
	if p.Instances && len(h) > 0 { // with no calls, ccusage prints the plain shape
		groups, columns = p.byFolder(h, o), slices.Insert(columns, 0, column{name: "Project", left: true, shrinks: true})
		lists := map[string][]periodJSON{}
		for _, group := range groups {
			lists[group.project] = p.list(group, o)
		}
		members["projects"] = lists
	} else {
		groups = []periodGroup{p.group(p.Project, nil, h, o)}
		members[string(p.Unit)] = p.list(groups[0], o)
	}
	var spent shares
	for _, group := range groups {
		for _, period := range group.periods {
			for _, s := range group.shares[period.Start.Unix()] {
				spent = spent.with(s.agent, s.Summary)
			}
		}
	}
	total := spent.sum()
	members["totals"] = totalsOf(total)
	return Report{JSON: members, Unpriced: total.UnpricedModels(), Partial: total.Partial, Table: func() *Table {
		t := newAgentTable(o, spent, string(p.Unit), columns...)
		if p.Project != "" {
			t.ifEmpty = o.nothing(fmt.Sprintf("calls of project %q", p.Project)) + ` "cloudcli-usage projects" lists the projects.`
		}
		for _, group := range groups {
			for _, period := range group.periods {
				tone := ui.Plain
				if period.Start.Equal(p.Start(o.Now, 0)) {
					tone = ui.Current
				}
				t.add(group.shares[period.Start.Unix()], tone, append(slices.Clip(group.name), textCell(p.label(period)))...)
			}
		}
		return t.finish()
	}}
}

func (p PeriodOptions) group(project string, name []cell, h usage.History, o Options) periodGroup {
	periods, shares := periodsByAgent(h, p.Calendar, o)
	return periodGroup{project, name, ordered(o, periods), shares}
}

func (p PeriodOptions) byFolder(h usage.History, o Options) (groups []periodGroup) {
	sessions := map[string]usage.History{}
	for _, s := range h {
		sessions[s.Folder] = append(sessions[s.Folder], s)
	}
	for _, folder := range slices.Sorted(maps.Keys(sessions)) {
		path := cmp.Or(sessions[folder][0].Directory, folder)
		name := o.pathCell(path)
		if alias := cmp.Or(p.Aliases[folder], p.Aliases[path], p.Aliases[filepath.Base(path)]); alias != "" {
			name = textCell(alias)
		}
		groups = append(groups, p.group(folder, []cell{name}, sessions[folder], o))
	}
	return groups
}

func (p PeriodOptions) list(group periodGroup, o Options) []periodJSON {
	rows := make([]periodJSON, len(group.periods))
	for i, period := range group.periods {
		r := &rows[i]
		r.Project, r.summaryJSON = group.project, summaryOf(period.Summary)
		r.Period, r.agentsJSON = p.label(period), o.agentsOf(group.shares[period.Start.Unix()])
		switch p.Unit {
		case usage.Weekly:
			r.Week = p.label(period)
		case usage.Monthly:
			r.Month = p.label(period)
		default:
			r.Date = p.label(period)
		}
	}
	return rows
}

func (p PeriodOptions) label(period usage.Period) string {
	if p.Unit == usage.Monthly {
		return period.Start.Format("2006-01")
	}
	return period.Start.Format(time.DateOnly)
}

func (p PeriodOptions) inProject(h usage.History) usage.History {
	if p.Project == "" {
		return h
	}
	names := func(directory string) bool {
		return directory != "" && (filepath.Clean(p.Project) == directory || p.Project == filepath.Base(directory))
	}
	return slices.DeleteFunc(slices.Clone(h), func(s usage.Session) bool {
		return p.Project != s.Folder && !names(s.Directory) && !names(p.Repositories[s.Directory])
	})
}
