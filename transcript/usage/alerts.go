package usage

import (
	"math"
	"time"
)

const (
	// LimitDays is how many days before today [DayLimits] are drawn from.
	LimitDays = 14
	// FewestLimitDays is how many of them must have been worked.
	FewestLimitDays = 7
	// AverageDays is how far back [History.AverageSession] looks.
	AverageDays = 7
)

// DayLimits are what an unusual day costs. Days without spend are absent from the sample, not zeros.
type DayLimits struct {
	Sample   []Period
	Mean, SD float64
	// Warning is the mean plus two standard deviations and Limit plus three.
	// Both are 0 with a sample of fewer than [FewestLimitDays].
	Warning, Limit float64
}

// DayLimits are for the day of now, in now's time zone.
func (h History) DayLimits(now time.Time) DayLimits {
	l := DayLimits{Sample: h.Between(DaysAgo(now, LimitDays), DaysAgo(now, 0)).daysWorked(now.Location())}
	if len(l.Sample) < FewestLimitDays {
		return l
	}
	var variance float64
	for _, day := range l.Sample {
		l.Mean += day.USD / float64(len(l.Sample))
	}
	for _, day := range l.Sample {
		variance += (day.USD - l.Mean) * (day.USD - l.Mean) / float64(len(l.Sample)-1)
	}
	l.SD = math.Sqrt(variance)
	l.Warning, l.Limit = l.Mean+2*l.SD, l.Mean+3*l.SD
	return l
}

// AverageSession is the mean whole cost of the sessions that spent anything in the last
// [AverageDays]. One is left out: a runaway session would otherwise raise its own bar.
func (h History) AverageSession(now time.Time, leftOut string) (usd float64, sessions int) {
	since := now.AddDate(0, 0, -AverageDays)
	for _, s := range h {
		if s.ID == leftOut || firstAt(s.Calls, since) == len(s.Calls) {
			continue
		}
		if cost := s.Summary().USD; cost > 0 {
			usd, sessions = usd+cost, sessions+1
		}
	}
	return usd / float64(max(sessions, 1)), sessions
}

// A Rule is a reason for an [Alert].
type Rule string

const (
	CostlySession  Rule = "costly-session"  // twice the average session
	RunawaySession Rule = "runaway-session" // three times
	BadDayAhead    Rule = "bad-day-ahead"   // the forecast is past the Warning of the [DayLimits]
	RunawayDay     Rule = "runaway-day"     // the spend is past their Limit
)

// An Alert is a rule that holds now.
type Alert struct {
	Rule Rule
	// USD is the session's cost, the day's forecast or the day's spend.
	USD float64
	// Against is the average session, or the limit that was passed.
	Against float64
}

// Alerts lists what holds for today and for one session, which must have cost
// minSessionUSD. Of each pair of rules it gives only the louder.
// h must reach back [ForecastDays]. Saying each alert only once is for the caller.
func (h History) Alerts(now time.Time, sessionID string, minSessionUSD float64) (alerts []Alert) {
	if limits := h.DayLimits(now); limits.Limit > 0 {
		forecast := h.Forecast(now)
		if forecast.Spent > limits.Limit {
			alerts = append(alerts, Alert{RunawayDay, forecast.Spent, limits.Limit})
		} else if usd, _ := forecast.EndOfDay(); usd > limits.Warning {
			alerts = append(alerts, Alert{BadDayAhead, usd, limits.Warning})
		}
	}
	session, _ := h.Session(sessionID)
	usd := session.Summary().USD
	switch average, count := h.AverageSession(now, sessionID); {
	case count == 0 || usd < minSessionUSD:
	case usd >= 3*average:
		alerts = append(alerts, Alert{RunawaySession, usd, average})
	case usd >= 2*average:
		alerts = append(alerts, Alert{CostlySession, usd, average})
	}
	return alerts
}
