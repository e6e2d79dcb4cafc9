package usage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Totals are a sum of calls.
type Totals struct {
	transcript.Tokens
	USD   float64 // leaves out the Unpriced calls
	Calls int
	// Unpriced counts the calls whose model has no known price.
	Unpriced int
}

func (t *Totals) add(c *Call) {
	t.Add(c.Tokens)
	t.USD += c.USD
	t.Calls++
	if c.Unpriced {
		t.Unpriced++
	}
}

// ModelTotals are one line of a breakdown.
type ModelTotals struct {
	Model  string
	Fast   bool
	Hidden bool // known only from Claude Code's own total
	Totals
}

// A Summary is totals with their breakdown.
type Summary struct {
	Totals
	Models      []ModelTotals // dearest first
	First, Last time.Time
}

// UnpricedModels are the models that USD leaves out, sorted.
func (s Summary) UnpricedModels() []string {
	var ids []string
	for _, m := range s.Models {
		if m.Unpriced > 0 {
			ids = append(ids, m.Model)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (s *Summary) add(calls []Call) {
	for i := range calls {
		c := &calls[i]
		s.Totals.add(c)
		s.line(c).add(c)
	}
	if len(calls) == 0 {
		return
	}
	if first := calls[0].Time; s.First.IsZero() || first.Before(s.First) {
		s.First = first
	}
	if last := calls[len(calls)-1].Time; last.After(s.Last) {
		s.Last = last
	}
}

func (s *Summary) line(c *Call) *ModelTotals {
	hidden := c.Source == transcript.Hidden
	for i := range s.Models {
		if m := &s.Models[i]; m.Model == c.Model && m.Fast == c.Fast && m.Hidden == hidden {
			return m
		}
	}
	s.Models = append(s.Models, ModelTotals{Model: c.Model, Fast: c.Fast, Hidden: hidden})
	return &s.Models[len(s.Models)-1]
}

func (s *Summary) sortModels() {
	slices.SortStableFunc(s.Models, func(a, b ModelTotals) int {
		return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(a.Model, b.Model))
	})
}

// Summary sums every call.
func (h History) Summary() (sum Summary) {
	for _, s := range h {
		sum.add(s.Calls)
	}
	sum.sortModels()
	return sum
}

// Summary sums the session's calls.
func (s Session) Summary() Summary { return History{s}.Summary() }

// A Period is a day, a week or a month in which there were calls.
type Period struct {
	Start time.Time
	Summary
}

// Days sums by the calendar days of a time zone, oldest first. Days without calls are left out.
func (h History) Days(zone *time.Location) []Period {
	return h.periods(func(at time.Time) (start, end time.Time) {
		year, month, day := at.In(zone).Date()
		return StartOfDay(year, month, day, zone), StartOfDay(year, month, day+1, zone)
	})
}

// Weeks is [History.Days] for weeks that begin on first.
func (h History) Weeks(zone *time.Location, first time.Weekday) []Period {
	return h.periods(func(at time.Time) (start, end time.Time) {
		year, month, day := at.In(zone).Date()
		day -= int(at.In(zone).Weekday()-first+7) % 7
		return StartOfDay(year, month, day, zone), StartOfDay(year, month, day+7, zone)
	})
}

// Months is [History.Days] for months.
func (h History) Months(zone *time.Location) []Period {
	return h.periods(func(at time.Time) (start, end time.Time) {
		year, month, _ := at.In(zone).Date()
		return StartOfDay(year, month, 1, zone), StartOfDay(year, month+1, 1, zone)
	})
}

// StartOfDay is the first moment of a date, which may be out of range as for [time.Date].
// Where the clocks change at midnight, that moment is not, or not only, 00:00.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	wanted := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Day()
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Day() != wanted && start.Hour() != 0 { // midnight was skipped
		_, start = start.ZoneBounds()
	} else if before := start.Add(-time.Hour); before.Day() == wanted { // it came twice
		start = before
	}
	return start
}

func (h History) periods(around func(time.Time) (start, end time.Time)) []Period {
	byStart := map[int64]*Period{}
	for _, s := range h {
		for calls := s.Calls; len(calls) > 0; {
			start, end := around(calls[0].Time)
			period := byStart[start.Unix()]
			if period == nil {
				period = &Period{Start: start}
				byStart[start.Unix()] = period
			}
			count := max(firstAt(calls, end), 1)
			period.add(calls[:count])
			calls = calls[count:]
		}
	}
	periods := make([]Period, 0, len(byStart))
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		byStart[start].sortModels()
		periods = append(periods, *byStart[start])
	}
	return periods
}

// A Project is the sessions of one repository or directory.
type Project struct {
	Path     string // the Folder, for sessions whose directory is unknown
	Sessions History
	Summary
}

// Projects sums by directory, dearest first. A directory that is a key of
// repositories counts for its value, which folds worktrees together; it may be nil.
func (h History) Projects(repositories map[string]string) []Project {
	byPath := map[string]History{}
	for _, s := range h {
		path := cmp.Or(repositories[s.Directory], s.Directory, s.Folder)
		byPath[path] = append(byPath[path], s)
	}
	projects := make([]Project, 0, len(byPath))
	for path, sessions := range byPath {
		projects = append(projects, Project{path, sessions, sessions.Summary()})
	}
	slices.SortFunc(projects, func(a, b Project) int { return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(a.Path, b.Path)) })
	return projects
}
