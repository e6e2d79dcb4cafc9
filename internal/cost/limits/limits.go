// Package limits describes a subscription's limits, and judges whether each will
// last until it resets. Start with [Limit].
package limits

import (
	"cmp"
	"strings"
	"time"
)

// The kinds of window. The first four are Anthropic's own ids, and a gateway can add others.
const (
	FiveHours  = "five_hour"
	SevenDays  = "seven_day"
	OpusWeek   = "seven_day_opus"
	SonnetWeek = "seven_day_sonnet"
	Month      = "month"
	CodeMonth  = "code_month"
)

// The percentages used from which a limit is shown as raised, and as high.
const RaisedPercent, HighPercent = 80, 95

const week = 7 * 24 * time.Hour

var windows = map[string]struct {
	name   string
	length time.Duration // 0 is a calendar month
}{
	FiveHours:  {"5h", 5 * time.Hour},
	SevenDays:  {"weekly", week},
	OpusWeek:   {"Opus week", week},
	SonnetWeek: {"Sonnet week", week},
	Month:      {"monthly", 0},
	CodeMonth:  {"code month", 0},
}

// A Limit is the latest reading of one window.
type Limit struct {
	Kind     string    `json:"kind"`
	Percent  float64   `json:"percentUsed"`
	ResetsAt time.Time `json:"resetsAt"` // zero if unknown

	// A Store sets these. DayStart is the window's first reading on the day of ReadAt.
	ReadAt   time.Time `json:"readAt"`
	DayStart float64   `json:"dayStart"`
}

// Name is the window as people say it.
func (l Limit) Name() string {
	return cmp.Or(windows[l.Kind].name, strings.ReplaceAll(strings.TrimSuffix(l.Kind, "_limit"), "_", " "))
}

// Start is when the window opened, if its length and its reset are known.
func (l Limit) Start() (time.Time, bool) {
	window, ok := windows[l.Kind]
	start := l.ResetsAt.Add(-window.length)
	if window.length == 0 {
		start = l.ResetsAt.AddDate(0, -1, 0)
	}
	return start, ok && !l.ResetsAt.IsZero()
}

// Find returns the limit of one kind.
func Find(list []Limit, kind string) (Limit, bool) {
	for _, limit := range list {
		if limit.Kind == kind {
			return limit, true
		}
	}
	return Limit{}, false
}

// UsedToday is how many points the window has gained since the day's first reading.
func (l Limit) UsedToday(now time.Time) float64 {
	if !sameDay(l.ReadAt, now) {
		return 0
	}
	return l.Percent - l.DayStart
}

// validUntil gives a reading with no reset time a day, or it would stand for ever.
func (l Limit) validUntil() time.Time {
	if l.ResetsAt.IsZero() {
		return l.ReadAt.Add(24 * time.Hour)
	}
	return l.ResetsAt
}

func sameDay(t, now time.Time) bool {
	return t.In(now.Location()).Format(time.DateOnly) == now.Format(time.DateOnly)
}
