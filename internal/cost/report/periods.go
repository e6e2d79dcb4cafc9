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

// A Unit is the length of a period, under the name that JSON gives its list.
type Unit string

const (
	Daily   Unit = "daily"
	Weekly  Unit = "weekly"
	Monthly Unit = "monthly"
)

// A Calendar divides time into periods.
type Calendar struct {
	Unit      Unit
	WeekStart time.Weekday
}

// start is that of the period some periods before the one that holds now.
func (c Calendar) start(now time.Time, before int) time.Time {
	year, month, day := now.Date()
	switch c.Unit {
	case Weekly:
		day -= int(now.Weekday()-c.WeekStart+7)%7 + 7*before
	case Monthly:
		month, day = month-time.Month(before), 1
	default:
		day -= before
	}
	return usage.StartOfDay(year, month, day, now.Location())
}

// Last is the span of the last count periods, the current one among them.
func (c Calendar) Last(count int, now time.Time) (from, to time.Time) {
	return c.start(now, count-1), c.start(now, -1)
}

func (c Calendar) periods(h usage.History, o Options) []usage.Period {
	switch zone := o.Now.Location(); c.Unit {
	case Weekly:
		return ordered(o, h.Weeks(zone, c.WeekStart))
	case Monthly:
		return ordered(o, h.Months(zone))
	default:
		return ordered(o, h.Days(zone))
	}
}

type periodJSON struct {
	Date    string `json:"date,omitempty"`
	Week    string `json:"week,omitempty"`
	Month   string `json:"month,omitempty"`
	Project string `json:"project,omitempty"`
	summaryJSON
}

func (c Calendar) list(periods []usage.Period, project string) []periodJSON {
	rows := make([]periodJSON, len(periods))
	for i, p := range periods {
		r := &rows[i]
		r.Project, r.summaryJSON = project, summaryOf(p.Summary)
		switch c.Unit {
		case Weekly:
			r.Week = c.label(p)
		case Monthly:
			r.Month = c.label(p)
		default:
			r.Date = c.label(p)
		}
	}
	return rows
}

func (c Calendar) label(p usage.Period) string {
	if c.Unit == Monthly {
		return p.Start.Format("2006-01")
	}
	return p.Start.Format(time.DateOnly)
}

func (c Calendar) table(o Options, leading ...column) summaryTable {
	name := map[Unit]string{Daily: "Date", Weekly: "Week", Monthly: "Month"}[c.Unit]
	return newSummaryTable(o, "Claude Code, "+string(c.Unit)+", at API rates", append(leading, column{name: name, left: true})...)
}

func (c Calendar) addRows(t summaryTable, periods []usage.Period, leading ...cell) {
	current := c.start(t.options.Now, 0)
	for _, p := range periods {
		tone := ui.Plain
		if p.Start.Equal(current) {
			tone = ui.Current
		}
		t.add(p.Summary, tone, append(slices.Clip(leading), textCell(c.label(p)))...)
	}
}

// Periods sums by day, week or month. If project is not empty, it covers only the
// sessions with that folder name, directory or last element of the directory.
func Periods(h usage.History, o Options, c Calendar, project string) Report {
	h = inProject(h, project).Between(o.From, o.To)
	periods := c.periods(h, o)
	var total usage.Summary
	for _, period := range periods {
		total.Merge(period.Summary)
	}
	return Report{
		JSON:     map[string]any{string(c.Unit): c.list(periods, project), "totals": totalsOf(total)},
		Unpriced: total.UnpricedModels(),
		Table: func() *Table {
			t := c.table(o)
			if project != "" {
				t.ifEmpty = o.nothing(fmt.Sprintf("calls of project %q", project)) + ` "cloudcli-usage projects" lists the projects.`
			}
			c.addRows(t, periods)
			return t.finish(total)
		},
	}
}

// Instances is [Periods] for each of Claude Code's project folders. Aliases rename them in the table.
func Instances(h usage.History, o Options, c Calendar, project string, aliases map[string]string) Report {
	h = inProject(h, project).Between(o.From, o.To)
	if len(h) == 0 {
		return Periods(h, o, c, project) // as ccusage does
	}
	byFolder := map[string]usage.History{}
	for _, s := range h {
		byFolder[s.Folder] = append(byFolder[s.Folder], s)
	}
	lists := map[string][]periodJSON{}
	for folder, sessions := range byFolder {
		lists[folder] = c.list(c.periods(sessions, o), folder)
	}
	total := h.Summary()
	return Report{
		JSON:     map[string]any{"projects": lists, "totals": totalsOf(total)},
		Unpriced: total.UnpricedModels(),
		Table: func() *Table {
			t := c.table(o, column{name: "Project", left: true, shrinks: true})
			for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
				path := cmp.Or(byFolder[folder][0].Directory, folder)
				name := o.pathCell(path)
				if alias := cmp.Or(aliases[folder], aliases[path], aliases[filepath.Base(path)]); alias != "" {
					name = textCell(alias)
				}
				c.addRows(t, c.periods(byFolder[folder], o), name)
			}
			return t.finish(total)
		},
	}
}

func inProject(h usage.History, project string) usage.History {
	if project == "" {
		return h
	}
	return slices.DeleteFunc(slices.Clone(h), func(s usage.Session) bool {
		return project != s.Folder && filepath.Clean(project) != s.Directory && project != filepath.Base(s.Directory)
	})
}
