package tab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	localDays   = 30
	maxProjects = 12
)

// startOfDay is the start of the day that lies some days after now's, in now's zone.
func startOfDay(now time.Time, days int) time.Time {
	return usage.StartOfDay(now.Year(), now.Month(), now.Day()+days, now.Location())
}

func startOfMonth(now time.Time) time.Time { return startOfDay(now, 1-now.Day()) }

// readLocal also brings the usage ledger up to date, which keeps it ahead of Claude Code's clean-up.
func readLocal(ctx context.Context, s *settings.Settings, now time.Time) *page.Local {
	machine, err := source.Open(s)
	if err != nil {
		return &page.Local{Gap: err.Error()}
	}
	read, err := machine.Read(ctx, ledger.Query{Since: startOfDay(now, -max(localDays, 31))})
	switch {
	case err != nil:
		return &page.Local{Gap: "read this machine's usage: " + err.Error()}
	case read.Incomplete:
		return &page.Local{Gap: "this machine's transcripts are still being read; the next refresh goes on from here"}
	}

	end := startOfDay(now, 1)
	value := func(from, to time.Time) page.Value { return valueOf(read.Between(from, to).Summary().Totals) }
	recent := read.Between(startOfDay(now, 1-localDays), end)
	repositories, _ := source.Repositories(ctx, recent) // without git, worktrees stay apart
	return &page.Local{
		Zone:      zoneName(now),
		Today:     value(startOfDay(now, 0), end),
		Yesterday: value(startOfDay(now, -1), startOfDay(now, 0)),
		Week:      value(startOfDay(now, -6), end),
		Month:     value(startOfMonth(now), end),
		Days:      dailyValues(recent, now),
		Projects:  projectShares(recent.Projects(repositories), s.Home(), now),
		Models:    modelShares(recent, now),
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
	return page.Value{USD: t.USD, Calls: t.Calls, Unpriced: t.Unpriced}
}

func add(sum *page.Value, v page.Value) {
	*sum = page.Value{USD: sum.USD + v.USD, Calls: sum.Calls + v.Calls, Unpriced: sum.Unpriced + v.Unpriced}
}

func dailyValues(recent usage.History, now time.Time) []litellm.Day {
	used := map[string]usage.Summary{}
	for _, period := range recent.Days(now.Location()) {
		used[period.Start.Format(time.DateOnly)] = period.Summary
	}
	days := make([]litellm.Day, localDays)
	for i := range days {
		date := startOfDay(now, i+1-localDays).Format(time.DateOnly)
		days[i] = litellm.Day{Date: date, Spend: used[date].USD, Models: map[string]float64{}}
		for _, model := range used[date].Models {
			days[i].Models[model.Model] += model.USD
		}
	}
	return days
}

func projectShares(projects []usage.Project, home string, now time.Time) []page.Share {
	var shares []page.Share
	for i, project := range projects {
		if i < maxProjects {
			shares = append(shares, page.Share{Name: filepath.Base(project.Path), Detail: humanize.Path(project.Path, home)})
		}
		last := &shares[len(shares)-1]
		if i == maxProjects {
			last.Name, last.Detail = fmt.Sprintf("%d more", len(projects)-maxProjects+1), "cloudcli-usage projects lists them all"
		}
		add(&last.Value, valueOf(project.Totals))
		add(&last.Today, valueOf(project.Sessions.Between(startOfDay(now, 0), time.Time{}).Summary().Totals))
	}
	return shares
}

func modelShares(recent usage.History, now time.Time) []page.Share {
	byName := map[string]page.Share{}
	for _, model := range recent.Summary().Models {
		share := byName[model.Model]
		share.Name = model.Model
		add(&share.Value, valueOf(model.Totals))
		byName[model.Model] = share
	}
	for _, model := range recent.Between(startOfDay(now, 0), time.Time{}).Summary().Models {
		share := byName[model.Model]
		add(&share.Today, valueOf(model.Totals))
		byName[model.Model] = share
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b page.Share) int {
		return cmp.Or(cmp.Compare(b.Value.USD, a.Value.USD), cmp.Compare(a.Name, b.Name))
	})
}

func localNotes(read *source.Usage, recent usage.History) []string {
	var notes []string
	if unpriced := recent.Summary().UnpricedModels(); len(unpriced) > 0 {
		notes = append(notes, "No price is known for "+strings.Join(unpriced, ", ")+", so that use is left out. Add it to models.json.")
	}
	if len(read.Damaged) > 0 {
		notes = append(notes, fmt.Sprintf("Damaged lines were skipped in %d of the transcripts.", len(read.Damaged)))
	}
	const shown = 3
	for _, problem := range read.Problems[:min(shown, len(read.Problems))] {
		notes = append(notes, problem.Error())
	}
	return notes
}
