package quota

import (
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A Pace compares what is used with how much of the window has passed.
type Pace string

const (
	Unknown Pace = "unknown"
	Easy    Pace = "easy"  // lasts until the reset
	Tight   Pace = "tight" // a little ahead of the clock
	Over    Pace = "over"  // well ahead of it, or used up
)

// A Bar is one limit at one moment. Fractions run from 0 to 1, and nil is unknown.
type Bar struct {
	Label   string    `json:"label"`
	Used    *float64  `json:"used"`
	Elapsed *float64  `json:"elapsed"`
	Pace    Pace      `json:"pace"`
	Resets  time.Time `json:"resets,omitzero"`
	Note    string    `json:"note,omitempty"`
}

func barOf(limit agent.Limit, now time.Time) Bar {
	// The first minutes of a window say little, so pace is judged as if this much had passed.
	const earliest = 0.15
	const wellAhead = 1.25
	bar := Bar{Label: limit.Label, Pace: Unknown}
	if !limit.Resets.IsZero() && !limit.Resets.After(now) {
		bar.Note = "this window has reset since the last reading"
		return bar
	}
	bar.Used, bar.Resets = &limit.Used, limit.Resets
	if !limit.Resets.IsZero() && limit.Length > 0 {
		elapsed := max(0, 1-float64(limit.Resets.Sub(now))/float64(limit.Length))
		bar.Elapsed = &elapsed
		switch projected := limit.Used / max(elapsed, earliest); {
		case projected > wellAhead:
			bar.Pace = Over
		case projected > 1:
			bar.Pace = Tight
		default:
			bar.Pace = Easy
		}
	}
	if limit.Used >= 1 {
		bar.Pace = Over
	}
	return bar
}

// A window is where a reply keeps one limit. A length of 0 is a calendar month.
type window struct {
	key, label string
	length     time.Duration
}

const week = 7 * 24 * time.Hour

func (w window) limit(used float64, resets time.Time) agent.Limit {
	if w.length == 0 {
		w.length = resets.Sub(resets.AddDate(0, -1, 0))
	}
	return agent.Limit{Label: w.label, Used: used, Resets: resets, Length: w.length}
}
