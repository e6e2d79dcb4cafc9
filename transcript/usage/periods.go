package usage

import (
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
	var periods []Period
	var ends []int64 // in Unix seconds, to search
	for _, s := range h {
		for calls := s.Calls; len(calls) > 0; {
			at := calls[0].Time
			i, _ := slices.BinarySearch(ends, at.Unix()+1)
			if i == len(periods) || at.Before(periods[i].Start) {
				start, end := around(at)
				if i, _ = slices.BinarySearch(ends, end.Unix()); i == len(ends) || ends[i] != end.Unix() {
					periods, ends = slices.Insert(periods, i, Period{Start: start}), slices.Insert(ends, i, end.Unix())
				}
			}
			count := max(firstAt(calls, time.Unix(ends[i], 0)), 1)
			periods[i].add(calls[:count])
			calls = calls[count:]
		}
	}
	for i := range periods {
		periods[i].sortModels()
	}
	return periods
}
