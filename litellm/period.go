package litellm

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A period is the time that a counter covers. It is zero for a counter that
// never resets, and for one whose reset the proxy does not show.
type period struct {
	start, reset time.Time
	months       int           // the step, when it is calendar months
	zone         time.Duration // how far the proxy's 1st of a month begins after UTC's
}

func (p period) known() bool { return !p.reset.IsZero() }

func (p period) length() time.Duration { return p.reset.Sub(p.start) }

var (
	durationForm  = regexp.MustCompile(`^(\d{1,6})(mo|[smhdw])([a-z]*)`)
	durationWords = map[string]string{"hourly": "1h", "daily": "24h", "weekly": "7d", "monthly": "30d"}
	unitLength    = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": oneDay, "w": oneWeek}
)

// periodOf works back from a budget's next reset, by LiteLLM's rules. A duration
// that a proxy does not know resets every midnight, and only newer proxies know
// weeks and the words. Those are taken at their word whenever the reset fits it.
func periodOf(duration string, reset, now time.Time) period {
	if duration == "" || reset.IsZero() {
		return period{}
	}
	const longestDay = 25 * time.Hour
	daily := period{start: reset.Add(-oneDay), reset: reset}
	mayBeDaily := snapped(reset) && reset.Sub(now) <= longestDay

	spelled, isWord := durationWords[strings.ToLower(strings.TrimSpace(duration))]
	match := durationForm.FindStringSubmatch(cmp.Or(spelled, duration))
	if match == nil || match[3] != "" && mayBeDaily { // only a rolling budget reads "30days"
		return daily
	}
	count, _ := strconv.Atoi(match[1])
	unit := match[2]
	if unit == "h" && count >= 24 && mayBeDaily {
		return daily // hours past 24 only move the reset to the next day
	}
	p := countBack(max(count, 1), unit, reset)
	fits := !p.start.After(now) && (p.length() != oneWeek || startsAMonday(reset)) && (spelled != "30d" || p.months > 0)
	if (isWord || unit == "w") && mayBeDaily && !fits {
		return daily
	}
	return p
}

func countBack(count int, unit string, reset time.Time) period {
	zone, onAFirst := startsAMonth(reset)
	length := time.Duration(count) * unitLength[unit]
	switch {
	case unit == "mo":
		return monthly(reset, count, zone)
	case unit == "d" && count == 30 && onAFirst:
		return monthly(reset, 1, zone)
	case length <= 0:
		return period{} // centuries, which overflow
	}
	return period{start: reset.Add(-length), reset: reset}
}

// A proxy's day starts at most this long before UTC's, and less than a day after it: its time zone
// is not in the replies, nor is the time of day that a newer one can be set to reset at.
const furthestEast = 14 * time.Hour

// snapped reports whether t can be a day's start on some proxy. A rolling budget resets at any second.
func snapped(t time.Time) bool { return t.Equal(t.Truncate(15 * time.Minute)) }

// startsAMonth reports whether t can be a month's start on some proxy, and how far that lies after UTC's.
func startsAMonth(t time.Time) (zone time.Duration, ok bool) {
	zone = t.Sub(monthStart(t.Add(furthestEast)))
	if !snapped(t) || zone >= oneDay {
		return 0, false
	}
	return zone, true
}

func startsAMonday(t time.Time) bool {
	return t.Weekday() == time.Monday || t.Add(furthestEast).Weekday() == time.Monday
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
