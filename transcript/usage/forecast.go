package usage

import "time"

const (
	// ForecastDays is how many days before today a [Forecast] learns from.
	ForecastDays = 30
	// fewestForecastDays keeps one odd day from being taken for a habit.
	fewestForecastDays = 3
	// Earlier in a typical day than this share of its spend, a busy morning scales to nonsense.
	earliestForecast = 0.25
)

// A Forecast sets today beside a typical day: the mean of the days worked among the last [ForecastDays].
type Forecast struct {
	Spent float64 // today
	// Hours is the typical day's spend in each hour of the clock.
	Hours                    [24]float64
	TypicalSoFar, TypicalDay float64
	DaysWorked               int
}

// Forecast is for the day of now, in now's time zone.
func (h History) Forecast(now time.Time) Forecast {
	today := DaysAgo(now, 0)
	f := Forecast{Spent: h.Between(today, DaysAgo(now, -1)).Summary().USD}
	past := h.Between(DaysAgo(now, ForecastDays), today)
	if f.DaysWorked = len(past.daysWorked(now.Location())); f.DaysWorked == 0 {
		return f
	}
	for _, call := range past.Calls() {
		f.Hours[call.Time.In(now.Location()).Hour()] += call.USD / float64(f.DaysWorked)
	}
	clock := float64(now.Hour()) + float64(now.Minute())/60
	for hour, usd := range f.Hours {
		f.TypicalDay += usd
		f.TypicalSoFar += usd * min(max(clock-float64(hour), 0), 1)
	}
	return f
}

func (h History) daysWorked(zone *time.Location) (worked []Period) {
	for _, day := range h.Days(zone) {
		if day.USD > 0 {
			worked = append(worked, day)
		}
	}
	return worked
}

// A NoForecast says why there is no forecast, in words fit to show.
type NoForecast string

const (
	TooFewDays NoForecast = "needs 3 days of history"
	TooEarly   NoForecast = "under 25% of a typical day has passed"
)

// EndOfDay is the typical day, scaled by today's pace so far. Unlike the latest
// hourly rate, that does not leap after one expensive reply. whyNot is empty when there is a figure.
func (f Forecast) EndOfDay() (usd float64, whyNot NoForecast) {
	if f.DaysWorked < fewestForecastDays {
		return 0, TooFewDays
	}
	if f.TypicalSoFar < earliestForecast*f.TypicalDay {
		return 0, TooEarly
	}
	return f.Spent * f.TypicalDay / f.TypicalSoFar, ""
}
