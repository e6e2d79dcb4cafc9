package quota

import (
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
)

// A Bar is one limit at one moment. Fractions run from 0 to 1, and nil is unknown.
type Bar struct {
	Label   string         `json:"label"`
	Used    *float64       `json:"used"`
	Elapsed *float64       `json:"elapsed"`
	Pace    limits.Verdict `json:"pace"`
	Resets  time.Time      `json:"resets,omitzero"`
	Note    string         `json:"note,omitempty"`
}

func barOf(limit limits.Limit, now time.Time) Bar {
	if !limit.ResetsAt.IsZero() && !limit.ResetsAt.After(now) {
		return Bar{Label: limit.Name(), Pace: limits.Unknown, Note: "this window has reset since the last reading"}
	}
	used, pace := limit.Percent/100, limit.Pace(now)
	bar := Bar{Label: limit.Name(), Used: &used, Pace: pace.Verdict, Resets: limit.ResetsAt}
	if _, ok := limit.Start(); ok {
		bar.Elapsed = &pace.Elapsed
	}
	return bar
}
