package limits

import "time"

// A Verdict says whether a limit will last. The hub's page has a style for each.
type Verdict string

const (
	Unknown Verdict = "unknown"
	Easy    Verdict = "easy"  // it lasts until the reset
	Tight   Verdict = "tight" // it runs out a little early
	Over    Verdict = "over"  // it runs out well before the reset, or is used up
)

const (
	// The start of a window says little, so pace is judged as if at least this share of it had passed.
	leastElapsed = 0.15
	// A window that is heading past this percentage is Over.
	overPercent = 125
)

// A Pace is where a limit is heading at its average rate so far.
// Only Verdict is set when the window's start is unknown.
type Pace struct {
	Verdict   Verdict
	Elapsed   float64   // the share of the window that has passed
	AtReset   float64   // the percentage that the window is heading for
	RunsOutAt time.Time // zero if the limit lasts
}

// Pace judges a window that has not reset.
func (l Limit) Pace(now time.Time) Pace {
	pace := Pace{Verdict: Unknown}
	if start, ok := l.Start(); ok {
		length := float64(l.ResetsAt.Sub(start))
		pace.Verdict, pace.Elapsed = Easy, max(0, float64(now.Sub(start))/length)
		pace.AtReset = l.Percent / max(pace.Elapsed, leastElapsed)
		if pace.AtReset > 100 {
			pace.Verdict, pace.RunsOutAt = Tight, start.Add(time.Duration(length*100/pace.AtReset))
		}
	}
	if pace.AtReset > overPercent || l.Percent >= 100 {
		pace.Verdict = Over
	}
	return pace
}
