// Package limits keeps the subscription's limits, which Claude Code reports to
// one session at a time, where every session can read them. Start with Store.
package limits

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// The windows that Anthropic reports. A gateway can add others.
const (
	FiveHours = "five_hour"
	SevenDays = "seven_day"
)

// A Limit is the latest reading of one window.
type Limit struct {
	Kind     string    `json:"kind"`
	Percent  float64   `json:"percentUsed"`
	ResetsAt time.Time `json:"resetsAt"`
	ReadAt   time.Time `json:"readAt"`
	// DayStart is the first reading of this window on the day of ReadAt.
	DayStart float64 `json:"dayStart"`
}

// Name is the window as people say it.
func (l Limit) Name() string {
	switch l.Kind {
	case FiveHours:
		return "5h"
	case SevenDays:
		return "weekly"
	}
	return strings.ReplaceAll(strings.TrimSuffix(l.Kind, "_limit"), "_", " ")
}

// Start is when the window opened, if its length is known.
func (l Limit) Start() (time.Time, bool) {
	length, ok := map[string]time.Duration{FiveHours: 5 * time.Hour, SevenDays: 7 * 24 * time.Hour}[l.Kind]
	return l.ResetsAt.Add(-length), ok && !l.ResetsAt.IsZero()
}

// Pace is the percentage that the window is heading for and, if that is over
// 100, when the limit will be hit. Early in a window there is no telling.
func (l Limit) Pace(now time.Time) (percent float64, hitAt time.Time, ok bool) {
	start, known := l.Start()
	elapsed, length := now.Sub(start), l.ResetsAt.Sub(start)
	if !known || elapsed < length/10 || l.Percent < 5 {
		return 0, time.Time{}, false
	}
	percent = l.Percent * float64(length) / float64(elapsed)
	if percent > 100 {
		hitAt = start.Add(time.Duration(float64(elapsed) * 100 / l.Percent))
	}
	return percent, hitAt, true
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

// A Store is the file that holds the readings.
type Store string

// Load returns the windows that have not reset. A damaged file has none, until the next reply.
func (s Store) Load(now time.Time) []Limit {
	var limits []Limit
	if data, err := os.ReadFile(string(s)); err != nil || json.Unmarshal(data, &limits) != nil {
		return nil
	}
	return slices.DeleteFunc(limits, func(l Limit) bool { return !l.validUntil().After(now) })
}

// Save records readings taken at one time, unless another session has later ones.
func (s Store) Save(readings []Limit, at time.Time) error {
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o700); err != nil {
		return err
	}
	lock := flock.New(string(s) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Unlock()

	limits := s.Load(at)
	for _, reading := range readings {
		reading.ReadAt, reading.DayStart = at, reading.Percent
		i := slices.IndexFunc(limits, func(l Limit) bool { return l.Kind == reading.Kind })
		if i < 0 {
			limits = append(limits, reading)
		} else if old := limits[i]; at.After(old.ReadAt) {
			if sameDay(old.ReadAt, at) && old.ResetsAt.Sub(reading.ResetsAt).Abs() < time.Hour {
				reading.DayStart = old.DayStart
			}
			limits[i] = reading
		}
	}
	slices.SortFunc(limits, func(a, b Limit) int { return strings.Compare(a.Kind, b.Kind) })
	data, err := json.Marshal(limits)
	if err != nil {
		return err
	}
	return renameio.WriteFile(string(s), data, 0o600)
}
