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
	Project string `json:"project,omitempty"`
	summaryJSON
}

// PeriodOptions choose the periods, and the sessions that count in them.
type PeriodOptions struct {
	usage.Calendar
	// Project, if set, is a session's folder name, its directory or the last element of that.
	Project string
	// Instances gives each of Claude Code's project folders its own rows. Aliases rename them in the table.
	Instances bool
	Aliases   map[string]string
}

// A periodGroup is the periods of all sessions, or of one project folder.
type periodGroup struct {
	project string
	name    []cell // leads each row; empty for all sessions
	periods []usage.Period
}

// Periods sums by day, week or month.
func Periods(h usage.History, o Options, p PeriodOptions) Report {
	h = inProject(h, p.Project).Between(o.From, o.To)
	columns := []column{{name: map[usage.Unit]string{usage.Daily: "Date", usage.Weekly: "Week", usage.Monthly: "Month"}[p.Unit], left: true}}
	members := map[string]any{}
	var groups []periodGroup
	if p.Instances && len(h) > 0 { // with no calls, ccusage prints the plain shape
		groups, columns = p.byFolder(h, o), slices.Insert(columns, 0, column{name: "Project", left: true, shrinks: true})
		lists := map[string][]periodJSON{}
		for _, group := range groups {
			lists[group.project] = p.list(group)
		}
		members["projects"] = lists
	} else {
		groups = []periodGroup{{project: p.Project, periods: p.periods(h, o)}}
		members[string(p.Unit)] = p.list(groups[0])
	}
	var total usage.Summary
	for _, group := range groups {
		for _, period := range group.periods {
			total.Merge(period.Summary)
		}
	}
	members["totals"] = totalsOf(total)
	return Report{JSON: members, Unpriced: total.UnpricedModels(), Table: func() *Table {
		t := newSummaryTable(o, "Claude Code, "+string(p.Unit)+", at API rates", columns...)
		if p.Project != "" {
			t.ifEmpty = o.nothing(fmt.Sprintf("calls of project %q", p.Project)) + ` "cloudcli-usage projects" lists the projects.`
		}
		for _, group := range groups {
			for _, period := range group.periods {
				tone := ui.Plain
				if period.Start.Equal(p.Start(o.Now, 0)) {
					tone = ui.Current
				}
				t.add(period.Summary, tone, append(slices.Clip(group.name), textCell(p.label(period)))...)
			}
		}
		return t.finish(total)
	}}
}

func (p PeriodOptions) periods(h usage.History, o Options) []usage.Period {
	return ordered(o, h.Periods(p.Calendar, o.Now.Location()))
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
		groups = append(groups, periodGroup{folder, []cell{name}, p.periods(sessions[folder], o)})
	}
	return groups
}

func (p PeriodOptions) list(group periodGroup) []periodJSON {
	rows := make([]periodJSON, len(group.periods))
	for i, period := range group.periods {
		r := &rows[i]
		r.Project, r.summaryJSON = group.project, summaryOf(period.Summary)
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

func inProject(h usage.History, project string) usage.History {
	if project == "" {
		return h
	}
	return slices.DeleteFunc(slices.Clone(h), func(s usage.Session) bool {
		return project != s.Folder && filepath.Clean(project) != s.Directory && project != filepath.Base(s.Directory)
	})
}
