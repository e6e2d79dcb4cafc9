package tab

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	localDays   = 30
	maxProjects = 12
)

// readLocal also brings the ledger up to date, which keeps it ahead of Claude Code's clean-up.
func readLocal(ctx context.Context, s *settings.Settings, now time.Time) *page.Local {
	src, err := source.Open(s)
	if err != nil {
		return &page.Local{Gap: err.Error()}
	}
	read, err := src.Read(ctx, ledger.Query{Since: usage.DaysAgo(now, 31)})
	switch {
	case err != nil:
		return &page.Local{Gap: "read this machine's usage: " + err.Error()}
	case read.Incomplete:
		return &page.Local{Gap: "this machine's transcripts are still being read; the next refresh goes on from here"}
	}

	today, end := usage.DaysAgo(now, 0), usage.DaysAgo(now, -1)
	recent := read.Between(usage.DaysAgo(now, localDays-1), end)
	repositories, _ := source.Repositories(ctx, recent) // without git, worktrees stay apart
	return &page.Local{
		Zone:      zoneName(now),
		Today:     valueBetween(read.History, today, end),
		Yesterday: valueBetween(read.History, usage.DaysAgo(now, 1), today),
		Week:      valueBetween(read.History, usage.DaysAgo(now, 6), end),
		Month:     valueBetween(read.History, usage.DaysAgo(now, now.Day()-1), end),
		Days:      dailyValues(recent, now),
		Projects:  projectShares(recent.Projects(repositories), s.Home(), today),
		Models:    modelShares(recent, today),
		Notes:     localNotes(read, recent),
	}
}

// zoneName allows for the many zones that are called only "-03" or the like, which would read as a count of days.
func zoneName(now time.Time) string {
	if name, _ := now.Zone(); !strings.ContainsAny(name, "+-") {
		return name
	}
	return "UTC" + now.Format("-07:00")
}

func valueOf(t usage.Totals) page.Value {
	return page.Value{USD: t.USD, Calls: t.Calls, Unpriced: t.Unpriced, Partial: t.Partial}
}

func valueBetween(h usage.History, from, to time.Time) page.Value {
	return valueOf(h.Between(from, to).Summary().Totals)
}

func dailyValues(recent usage.History, now time.Time) (days []page.Day) {
	for ago := localDays - 1; ago >= 0; ago-- {
		start := usage.DaysAgo(now, ago)
		sum := recent.Between(start, usage.DaysAgo(now, ago-1)).Summary()
		day := page.Day{Date: start.Format(time.DateOnly), Spend: sum.USD, Models: map[string]float64{}}
		for _, model := range sum.Models {
			day.Models[models.Canonical(model.Model)] += model.USD
		}
		days = append(days, day)
	}
	return days
}

func projectShares(projects []usage.Project, home string, today time.Time) (shares []page.Share) {
	add := func(name, detail string, h usage.History) {
		shares = append(shares, page.Share{Name: name, Detail: detail, Value: valueOf(h.Summary().Totals), Today: valueBetween(h, today, time.Time{})})
	}
	var rest usage.History
	for i, project := range projects {
		if i < maxProjects-1 || len(projects) == maxProjects {
			add(filepath.Base(project.Path), humanize.Path(project.Path, home), project.Sessions)
		} else {
			rest = append(rest, project.Sessions...)
		}
	}
	if len(rest) > 0 {
		add(fmt.Sprintf("%d more", len(projects)-len(shares)), "cloudcli-usage projects lists them all", rest)
	}
	return shares
}

func modelShares(recent usage.History, today time.Time) (shares []page.Share) {
	ofToday := map[string]page.Value{}
	for _, model := range recent.Between(today, time.Time{}).Summary().Named(models.Canonical).ByModel() {
		ofToday[model.Model] = valueOf(model.Totals)
	}
	for _, model := range recent.Summary().Named(models.Canonical).ByModel() {
		shares = append(shares, page.Share{Name: model.Model, Value: valueOf(model.Totals), Today: ofToday[model.Model]})
	}
	return shares
}

func localNotes(read *source.Usage, recent usage.History) []string {
	var notes []string
	if unpriced := recent.Summary().UnpricedModels(); len(unpriced) > 0 {
		notes = append(notes, "No price is known for "+strings.Join(unpriced, ", ")+", so that use is left out. Add it to models.json.")
	}
	if partial := recent.Summary().Partial; partial > 0 {
		notes = append(notes, "These are lower bounds: "+usage.PartialReason(partial)+".")
	}
	if len(read.Damaged) > 0 {
		notes = append(notes, fmt.Sprintf("Damaged lines were skipped in %d of the transcripts.", len(read.Damaged)))
	}
	const shown = 3
	for _, problem := range read.Problems[max(len(read.Problems)-shown, 0):] { // the ledger's own come last
		notes = append(notes, problem.Error())
	}
	return notes
}
