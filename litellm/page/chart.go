package page

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
)

// A Day is one bar of a chart.
type Day struct {
	Date   string             `json:"date"` // YYYY-MM-DD
	Spend  float64            `json:"spend"`
	Models map[string]float64 `json:"models,omitempty"`
}

var modelColours = []string{"#4c82e6", "#e8963a", "#2fa98c", "#a672d9", "#e0688a", "#56b8dc", "#a5a33c"}

// grey is for the models that modelColours does not reach, and for spend with no model.
const grey = "#8c8c94"

// A palette gives a model the same colour in charts and tables.
type palette map[string]string

func (p palette) colour(model string) string {
	if _, ok := p[model]; !ok && model != "" && len(p) < len(modelColours) {
		p[model] = modelColours[len(p)]
	}
	return cmp.Or(p[model], grey)
}

// A chart is a stacked bar for each day. Sizes are in per cent of the plot.
type chart struct {
	Title, Source string
	Bars          []bar
	Ticks         []tick
	Legend        []series
	Pace          *pace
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

// newChart scales to the most expensive day, and to level unless that would flatten the bars.
func newChart(title, source string, days []Day, level float64, colours palette) *chart {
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

	c := &chart{Title: title, Source: source}
	c.scale(max(peak, min(level, 5*peak), 0.04))
	for _, model := range models {
		entry := series{model, colours.colour(model)}
		if entry.Colour == grey {
			entry.Name = "other"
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

func (c *chart) bar(day Day, models []string, colours palette) bar {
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
