package cards

import (
	"cmp"
	"fmt"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const mostProjects = 8

func (s *snapshot) projectsCard() ui.Card {
	card := ui.Card{Title: "Projects", Aside: ui.Text(ui.Dim, "30 days")}
	projects := s.month.Projects(s.Repositories)
	if len(projects) == 0 {
		return card
	}
	var rows [][]ui.Line
	var rest usage.Totals
	for i, project := range projects {
		if i >= mostProjects {
			rest.USD, rest.Unpriced, rest.Partial = rest.USD+project.USD, rest.Unpriced+project.Unpriced, rest.Partial+project.Partial
			continue
		}
		bar := ui.Gauge(s.width/3, projects[0].USD, project.USD, s.projectTone(project.Path, ui.Series(i)))
		rows = append(rows, []ui.Line{s.projectName(project.Path, ui.Plain), bar, ui.Text(ui.Plain, cost(project.Totals))})
	}
	if more := len(projects) - mostProjects; more > 0 {
		rows = append(rows, []ui.Line{ui.Text(ui.Dim, fmt.Sprintf("%d more", more)), nil, ui.Text(ui.Dim, cost(rest))})
	}
	card.Add(ui.Table(s.width, 0, rows)...)
	card.Add(s.insightLines(s.generalInsights(projects[0]))...)
	return card
}

func (s *snapshot) projectTone(path string, otherwise ui.Tone) ui.Tone {
	if s.SessionID != "" && path == s.projectOf(cmp.Or(s.session.Directory, s.Directory)) {
		return ui.Current
	}
	return otherwise
}

func (s *snapshot) projectName(path string, tone ui.Tone) ui.Line {
	return ui.Text(s.projectTone(path, tone), folderName(path))
}

func (s *snapshot) generalInsights(leader usage.Project) (list insights) {
	week := s.since(usage.DaysAgo(s.Now, 6))
	for _, top := range first(week.Projects(s.Repositories), 1) {
		share := top.USD / week.Summary().USD
		list.addIf(top.Path != leader.Path && share >= 0.3, ui.Plain, "New top project: %s is %s of the last 7 days (%s leads the 30).",
			folderName(top.Path), percent(share), folderName(leader.Path))
	}
	hour, peak := s.busiestHour()
	usual := s.forecast.Hours[s.Now.Hour()]
	isWorking := s.Now.Sub(s.session.Summary().Last).Minutes() < 30
	list.addIf(isWorking && s.forecast.DaysWorked >= usage.FewestLimitDays && usual < peak/10, ui.Plain,
		"Unusual hour: %02d:00 averages %s, against %s at %02d:00.", s.Now.Hour(), humanize.USD(usual), humanize.USD(peak), hour)
	return list
}
