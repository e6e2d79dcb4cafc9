package usage

import (
	"maps"
	"slices"
	"time"
)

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
