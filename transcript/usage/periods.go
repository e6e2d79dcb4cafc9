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

// A Unit is the length of a [Period].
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

// Start is that of the period some periods before the one that holds at, in at's time zone.
func (c Calendar) Start(at time.Time, before int) time.Time {
	year, month, day := at.Date()
	switch c.Unit {
	case Weekly:
		day -= int(at.Weekday()-c.WeekStart+7)%7 + 7*before
	case Monthly:
		month, day = month-time.Month(before), 1
	default:
		day -= before
	}
	return StartOfDay(year, month, day, at.Location())
}

// DaysAgo is the start of the day n days before that of now, in now's time zone.
func DaysAgo(now time.Time, n int) time.Time { return Calendar{Unit: Daily}.Start(now, n) }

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

// Days is [History.Periods] by day.
func (h History) Days(zone *time.Location) []Period { return h.Periods(Calendar{Unit: Daily}, zone) }

// Periods sums by the periods of a time zone, oldest first. Those without calls are left out.
func (h History) Periods(c Calendar, zone *time.Location) []Period {
	var periods []Period
	var ends []int64 // in Unix seconds, to search
	for _, s := range h {
		for calls := s.Calls; len(calls) > 0; {
			at := calls[0].Time.In(zone)
			i, _ := slices.BinarySearch(ends, at.Unix()+1)
			if i == len(periods) || at.Before(periods[i].Start) {
				start, end := c.Start(at, 0), c.Start(at, -1)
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
