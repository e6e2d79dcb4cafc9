package litellm

import (
	"regexp"
	"strconv"
	"time"
)

// A period is the time that a counter covers. It is zero for a counter that
// never resets, and for one whose reset the proxy does not show.
type period struct {
	start, reset time.Time
	months       int           // the step, when it is calendar months
	zone         time.Duration // how far the proxy's midnight lies after UTC's
}

func (p period) known() bool { return !p.reset.IsZero() }

func (p period) length() time.Duration { return p.reset.Sub(p.start) }

var durationForm = regexp.MustCompile(`^(\d{1,6})(s|m|h|d|mo)$`)

var unitLength = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": oneDay}

// periodOf works back from a budget's next reset, by LiteLLM's rules.
func periodOf(duration string, reset, now time.Time) period {
	if duration == "" || reset.IsZero() {
		return period{}
	}
	zone, onAFirst := nearFirstOfMonth(reset)
	dueWithinADay := reset.Sub(now) <= oneDay
	match := durationForm.FindStringSubmatch(spelledOut(duration, reset, dueWithinADay))
	if match == nil {
		return period{start: reset.Add(-oneDay), reset: reset}
	}
	count, _ := strconv.Atoi(match[1])
	count = max(count, 1)
	length := time.Duration(count) * unitLength[match[2]]
	switch {
	case match[2] == "mo":
		return monthly(reset, count, zone)
	case match[0] == "30d" && onAFirst:
		return monthly(reset, 1, zone)
	case match[2] == "h" && length > oneDay && snapped(reset) && dueWithinADay:
		length = oneDay // hours past 24 only move the reset to the next midnight
	case length <= 0:
		return period{} // centuries, which overflow
	}
	return period{start: reset.Add(-length), reset: reset}
}

var weeksForm = regexp.MustCompile(`^(\d{1,3})w$`)

// spelledOut translates the words that newer proxies know. An older one resets
// such a budget every midnight, which shows in where its reset falls.
func spelledOut(duration string, reset time.Time, dueWithinADay bool) string {
	_, onAFirst := nearFirstOfMonth(reset)
	onAMonday := reset.Round(oneDay).Weekday() == time.Monday
	switch weeks := weeksForm.FindStringSubmatch(duration); {
	case duration == "monthly" && (onAFirst || !dueWithinADay):
		return "30d"
	case (duration == "weekly" || duration == "1w") && (onAMonday || !dueWithinADay):
		return "7d"
	case duration == "hourly" && !reset.Equal(reset.Truncate(oneDay)):
		return "1h"
	case weeks != nil && !dueWithinADay:
		count, _ := strconv.Atoi(weeks[1])
		return strconv.Itoa(7*count) + "d"
	}
	return duration
}

// snapped reports whether t can be midnight in some time zone. A rolling budget resets at any second.
func snapped(t time.Time) bool { return t.Equal(t.Truncate(15 * time.Minute)) }

// nearFirstOfMonth reports whether t is the start of a month in some time zone, and how far that lies after UTC's.
func nearFirstOfMonth(t time.Time) (zone time.Duration, ok bool) {
	const furthestEast, furthestWest = 14 * time.Hour, 12 * time.Hour
	zone = t.Sub(monthStart(t.Add(furthestEast)))
	if !snapped(t) || zone > furthestWest {
		return 0, false
	}
	return zone, true
}

func monthStart(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC)
}

func monthly(reset time.Time, months int, zone time.Duration) period {
	return period{start: addMonths(reset.Add(-zone), -months).Add(zone), reset: reset, months: months, zone: zone}
}

// addMonths stops at a short month's last day, where AddDate runs on into the next.
func addMonths(t time.Time, months int) time.Time {
	moved := t.AddDate(0, months, 0)
	if moved.Day() != t.Day() {
		moved = moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// current steps a period whose reset is past forward, to the one that holds now.
func (p period) current(now time.Time) period {
	if p.months == 0 && !p.reset.After(now) {
		length := p.length()
		start := p.reset.Add(now.Sub(p.reset).Truncate(length))
		return period{start: start, reset: start.Add(length)}
	}
	for !p.reset.After(now) {
		p.start, p.reset = p.reset, addMonths(p.reset.Add(-p.zone), p.months).Add(p.zone)
	}
	return p
}

// days is the run of UTC days nearest to p, which holds today.
func (p period) days(now time.Time) span {
	return span{min(dateOf(p.start.Round(oneDay)), dateOf(now)), max(dateOf(p.reset.Round(oneDay))-1, dateOf(now))}
}
