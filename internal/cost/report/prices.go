package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

type priceJSON struct {
	Model    string        `json:"model"`
	PricedAs string        `json:"pricedAs,omitempty"`
	Rates    *models.Rates `json:"usdPerMillionTokens"`
}

// Prices lists each model id in the history with the rates that it has today.
func Prices(h usage.History, o Options) Report {
	total := h.Between(o.From, o.To).Summary()
	rows := []priceJSON{}
	for _, m := range total.Models {
		if slices.ContainsFunc(rows, func(r priceJSON) bool { return r.Model == m.Model }) {
			continue
		}
		r := priceJSON{Model: m.Model}
		if model, ok := o.Prices.Lookup(m.Model); ok {
			r.PricedAs, r.Rates = model.ID, &model.PriceAt(o.Now).Rates
		}
		rows = append(rows, r)
	}
	return Report{JSON: map[string]any{"prices": rows}, Unpriced: total.UnpricedModels(), Table: func() *Table {
		t := &Table{title: "Today's prices of the models used, in dollars per million tokens", ifEmpty: o.nothing("calls"), columns: []column{
			{name: "Model", left: true, shrinks: true}, {name: "Priced as", left: true, expendable: 2}, {name: "Input"}, {name: "Output"},
			{name: "Cache read"}, {name: "5m write", expendable: 1}, {name: "1h write", expendable: 1}}}
		for _, r := range rows {
			cells := append([]cell{textCell(r.Model)}, slices.Repeat([]cell{costCell(0, true)}, len(t.columns)-1)...)
			if p := r.Rates; p != nil {
				cells = append(cells[:1], textCell(o.Prices.Name(r.PricedAs)))
				for _, rate := range []float64{p.Input, p.Output, p.CacheRead, p.CacheWrite5m, p.CacheWrite1h} {
					cells = append(cells, numberCell(fmt.Sprintf("%.3f", rate), rate))
				}
			}
			t.rows = append(t.rows, row{cells: cells})
		}
		return t
	}}
}

type comparisonJSON struct {
	Session    string        `json:"sessionId"`
	Time       string        `json:"timestamp"`
	Model      string        `json:"model"`
	Ours       float64       `json:"cost"`
	Hidden     float64       `json:"hiddenCost"`
	Theirs     float64       `json:"claudeCodeCost"`
	Difference float64       `json:"difference"`
	Verdict    usage.Verdict `json:"verdict"`
}

// Check sets our costs beside Claude Code's own.
func Check(comparisons []usage.Comparison, o Options) Report {
	comparisons = ordered(o, slices.DeleteFunc(comparisons, func(c usage.Comparison) bool { return !o.covers(c.Time) }))
	rows := make([]comparisonJSON, len(comparisons))
	var ours, hidden, theirs float64
	var unpriced []string
	differing := 0
	for i, c := range comparisons {
		rows[i] = comparisonJSON{c.Session, isoTime(c.Time), c.Model, c.Ours.USD, c.HiddenUSD, c.Theirs.USD, c.Ours.USD - c.Theirs.USD, c.Verdict()}
		ours, hidden, theirs = ours+c.Ours.USD, hidden+c.HiddenUSD, theirs+c.Theirs.USD
		if c.Verdict() != usage.Agrees {
			differing++
		}
		if c.Verdict() == usage.NoPrice && !slices.Contains(unpriced, c.Model) {
			unpriced = append(unpriced, c.Model)
		}
	}
	totals := map[string]any{"cost": ours, "hiddenCost": hidden, "claudeCodeCost": theirs, "difference": ours - theirs, "differing": differing}
	return Report{JSON: map[string]any{"comparisons": rows, "totals": totals}, Unpriced: unpriced, Table: func() *Table {
		t := &Table{title: "Our cost beside Claude Code's own", ifEmpty: o.nothing("closed sessions"), columns: []column{
			{name: "Session", left: true}, {name: "Closed", left: true, expendable: 4}, {name: "Model", left: true, shrinks: true},
			{name: "Ours", money: true}, {name: "Of it hidden", money: true, expendable: 3}, {name: "Claude Code", money: true},
			{name: "Difference", money: true, expendable: 2}, {name: "Verdict", left: true, shrinks: true, expendable: 1}}}
		amounts := func(ours, hidden, theirs float64, unpriced bool) []cell {
			difference := numberCell(fmt.Sprintf("%+.4f", ours-theirs), ours-theirs)
			if unpriced {
				difference = cell{text: dash}
			} else if math.Abs(ours-theirs) < 0.00005 {
				difference = numberCell("0", 0)
			}
			return []cell{fineCostCell(ours, unpriced), fineCostCell(hidden, unpriced), fineCostCell(theirs, false), difference}
		}
		for _, c := range comparisons {
			r := row{cells: slices.Concat(
				[]cell{idCell(c.Session), textCell(o.local(c.Time, minuteFormat)), {text: o.Prices.Name(c.Model), value: c.Model}},
				amounts(c.Ours.USD, c.HiddenUSD, c.Theirs.USD, c.Ours.Unpriced > 0), []cell{textCell(string(c.Verdict()))})}
			if c.Verdict() != usage.Agrees {
				r.tone = ui.Raised
			}
			t.rows = append(t.rows, r)
		}
		t.total = slices.Concat([]cell{textCell("Total"), {}, {}}, amounts(ours, hidden, theirs, len(unpriced) > 0), []cell{{}})
		t.notes = []string{fmt.Sprintf("%s compared, %d differing. Sessions that have never closed, and forks, have no total of their own to compare.",
			humanize.Plural(len(rows), "line"), differing)}
		return t
	}}
}

// Mismatches words the largest differences, at most limit of them, after a line that counts them all.
func Mismatches(comparisons []usage.Comparison, limit int) []string {
	differing := slices.DeleteFunc(slices.Clone(comparisons), func(c usage.Comparison) bool { return c.Verdict() == usage.Agrees })
	size := func(c usage.Comparison) float64 { return math.Abs(c.Ours.USD - c.Theirs.USD) }
	slices.SortStableFunc(differing, func(a, b usage.Comparison) int { return cmp.Compare(size(b), size(a)) })
	lines := []string{fmt.Sprintf("%d of Claude Code's %s differ from ours", len(differing), humanize.Plural(len(comparisons), "total"))}
	for _, c := range differing[:min(max(limit, 0), len(differing))] {
		lines = append(lines, fmt.Sprintf("%s, %s: ours %s, Claude Code's %s (%s)", c.Session, c.Model,
			humanize.Cost(c.Ours.USD, c.Ours.Unpriced > 0), humanize.USD(c.Theirs.USD), c.Verdict()))
	}
	return lines
}
