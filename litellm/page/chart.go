package page

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

const (
	paletteSize  = 7 // page.css has as many colours, and a grey
	otherModels  = "other"
	maxPastDays  = 62
	maxDaysAhead = 31
)

// A palette gives a model the same colour in charts and tables.
type palette map[string]string

func (p palette) colour(model string) string {
	if _, ok := p[model]; !ok && model != "" && len(p) < paletteSize {
		p[model] = fmt.Sprint("colour", len(p)+1)
	}
	return cmp.Or(p[model], otherModels)
}

// A chart is a stacked bar for each day. Sizes are in per cent of the plot.
type chart struct {
	Title, Source string
	Bars          []bar
	Ticks         []tick
	Legend        []series
	Pace          *pace
	StartsEarlier bool // than the cycle
	top           float64
}

type bar struct {
	Label, Tip string
	Height     float64
	Parts      []barPart
	Earlier    bool // before the cycle
}

type barPart struct {
	Colour string
	Share  float64
}

type tick struct {
	Label  string
	Height float64
}

type series struct{ Name, Colour string }

// pace is the even daily spend that would use up a cap just as it resets.
type pace struct {
	Label        string
	Height, Left float64
}

// cycleChart draws a ledger's days, with room for the rest of the cycle and the pace to b's cap.
func cycleChart(days []litellm.Day, cycle litellm.Cycle, b *litellm.Budget, colours palette) *chart {
	days = slices.Clone(days[max(0, len(days)-maxPastDays):])
	if len(days) == 0 {
		return nil
	}
	today, _ := time.Parse(time.DateOnly, days[len(days)-1].Date)
	for ahead := 1; ahead <= maxDaysAhead && days[len(days)-1].Date < cycle.LastDay; ahead++ {
		days = append(days, litellm.Day{Date: today.AddDate(0, 0, ahead).Format(time.DateOnly)})
	}
	perDay, paced := 0.0, b != nil && b.Cap != nil && !b.Start.IsZero()
	if paced {
		perDay = *b.Cap / (b.Reset.Sub(b.Start).Hours() / 24)
	}
	c := newChart(days, perDay, colours)
	c.Title, c.Source = "Daily spend by model", ledgerDays
	earlier := 0
	for ; earlier < len(days) && days[earlier].Date < cycle.FirstDay; earlier++ {
		c.Bars[earlier].Earlier = true
	}
	c.StartsEarlier = earlier > 0
	if paced {
		c.Pace = &pace{
			Label:  fmt.Sprintf("%s a day is the pace to the %s cap of %s", humanize.USD(perDay), humanize.USD(*b.Cap), b.Title()),
			Height: 100 * min(perDay/c.top, 1),
			Left:   100 * float64(earlier) / float64(len(days)),
		}
	}
	return c
}

// newChart scales to the dearest day, and to level unless that would flatten the bars.
func newChart(days []litellm.Day, level float64, colours palette) *chart {
	totals, peak := map[string]float64{}, 0.0
	for _, day := range days {
		peak = max(peak, day.Spend)
		for model, spend := range day.Models {
			if spend > 0 {
				totals[model] += spend
			}
		}
	}
	models := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b)) })

	c := &chart{}
	c.scale(max(peak, min(level, 5*peak), 0.04))
	for _, model := range models {
		entry := series{model, colours.colour(model)}
		if entry.Colour == otherModels {
			entry.Name = otherModels
		}
		if !slices.Contains(c.Legend, entry) {
			c.Legend = append(c.Legend, entry)
		}
	}
	const mostLabels = 6
	for i, day := range days {
		b := c.bar(day, models, colours)
		if every := (len(days) + mostLabels - 1) / mostLabels; i%every == every/2 {
			b.Label = shortDay(day.Date)
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}

// scale picks at most four round steps that reach highest.
func (c *chart) scale(highest float64) {
	step := math.Pow(10, math.Floor(math.Log10(highest/4)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if 4*factor*step >= highest {
			step *= factor
			break
		}
	}
	steps := min(math.Ceil(highest/step), 4)
	c.top = steps * step
	for i := 0.0; i <= steps; i++ {
		c.Ticks = append(c.Ticks, tick{strings.TrimSuffix(humanize.USD(i*step), ".00"), 100 * i / steps})
	}
}

func (c *chart) bar(day litellm.Day, models []string, colours palette) bar {
	b := bar{Height: 100 * day.Spend / c.top}
	if day.Spend <= 0 {
		return b
	}
	b.Tip = reformat(day.Date, time.DateOnly, "Mon Jan 2") + ": " + humanize.USD(day.Spend)
	for _, model := range models {
		if spend := day.Models[model]; spend > 0 {
			b.Parts = append(b.Parts, barPart{colours.colour(model), 100 * spend / day.Spend})
			b.Tip += "\n" + modelName(model) + ": " + humanize.USD(spend)
		}
	}
	return b
}

func modelName(model string) string { return cmp.Or(model, "(no model)") }
