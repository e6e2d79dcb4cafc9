package report

import (
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// countersJSON and the types below have ccusage's keys.
type countersJSON struct {
	Input      int64 `json:"inputTokens"`
	Output     int64 `json:"outputTokens"`
	CacheWrite int64 `json:"cacheCreationTokens"`
	CacheRead  int64 `json:"cacheReadTokens"`
}

type totalsJSON struct {
	countersJSON
	Tokens   int64    `json:"totalTokens"`
	Cost     float64  `json:"totalCost"`
	Unpriced []string `json:"unpricedModels,omitempty"`
}

type modelJSON struct {
	Name string `json:"modelName"`
	countersJSON
	Cost     float64 `json:"cost"`
	Unpriced bool    `json:"missingPricing,omitempty"`
	Hidden   bool    `json:"hidden,omitempty"`
}

type summaryJSON struct {
	totalsJSON
	ModelsUsed []string    `json:"modelsUsed"`
	Models     []modelJSON `json:"modelBreakdowns"`
}

func totalsOf(s usage.Summary) totalsJSON {
	return totalsJSON{countersOf(s.Tokens), s.Total(), s.USD, s.UnpricedModels()}
}

func summaryOf(s usage.Summary) summaryJSON {
	out := summaryJSON{totalsJSON: totalsOf(s), ModelsUsed: modelsUsed(s)}
	for _, m := range s.Models {
		out.Models = append(out.Models, modelJSON{lineName(m), countersOf(m.Tokens), m.USD, m.Unpriced > 0, m.Hidden})
	}
	return out
}

func countersOf(t transcript.Tokens) countersJSON {
	return countersJSON{t.Input, t.Output, t.CacheWrite(), t.CacheRead}
}

func modelName(model string, fast bool) string {
	if fast {
		return model + "-fast"
	}
	return model
}

const hiddenSuffix = " (hidden calls)"

func lineName(m usage.ModelTotals) string {
	if m.Hidden {
		return m.Model + hiddenSuffix
	}
	return modelName(m.Model, m.Fast)
}

func modelsUsed(s usage.Summary) []string {
	names := []string{}
	for _, m := range s.Models {
		if name := modelName(m.Model, m.Fast); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// A summaryTable has some leading columns, then the models, tokens and cost of each row.
type summaryTable struct {
	*Table
	options Options
	leading int
}

func newSummaryTable(o Options, title string, leading ...column) summaryTable {
	models := column{name: "Models", left: true, shrinks: true}
	if !o.Breakdown {
		models.expendable = 6
	}
	columns := append(leading, models,
		column{name: "Input", expendable: 5},
		column{name: "Output", expendable: 3},
		column{name: "Cache write", expendable: 4},
		column{name: "Cache read", expendable: 4},
		column{name: "Tokens", expendable: 1},
		column{name: "Cost", money: true})
	return summaryTable{&Table{title: title, columns: columns, ifEmpty: o.nothing("calls")}, o, len(leading)}
}

func (t summaryTable) add(s usage.Summary, tone ui.Tone, leading ...cell) {
	var names []string
	for _, m := range s.Models {
		if name := t.options.Prices.Name(m.Model); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	used := cell{text: strings.Join(names, ", "), value: strings.Join(modelsUsed(s), " ")}
	if t.options.Breakdown {
		used.text = ""
	}
	r := row{cells: slices.Concat(leading, figures(used, s.Totals)), bar: s.USD, tokens: s.Total(), tone: tone}
	for _, m := range s.Models {
		if !t.options.Breakdown {
			break
		}
		name := cell{text: t.options.Prices.Name(m.Model), value: lineName(m)}
		if m.Hidden {
			name.text += hiddenSuffix
		} else if m.Fast {
			name.text += " (fast)"
		}
		cells := make([]cell, len(leading))
		for i := range cells {
			cells[i] = cell{value: leading[i].value, number: leading[i].number}
		}
		r.parts = append(r.parts, row{cells: append(cells, figures(name, m.Totals)...), tone: ui.Dim})
	}
	t.rows = append(t.rows, r)
}

// finish adds the row of totals.
func (t summaryTable) finish(total usage.Summary) *Table {
	leading := make([]cell, t.leading)
	leading[0] = textCell("Total")
	t.total = append(leading, figures(cell{}, total.Totals)...)
	if t.options.Breakdown && slices.ContainsFunc(total.Models, func(m usage.ModelTotals) bool { return m.Hidden }) {
		t.notes = append(t.notes, "Hidden calls (titles, side questions, web searches) are known only from Claude Code's own total.")
	}
	return t.Table
}

func figures(models cell, t usage.Totals) []cell {
	return []cell{models, countCell(t.Input), countCell(t.Output), countCell(t.CacheWrite()), countCell(t.CacheRead),
		countCell(t.Total()), costCell(t.USD, t.Unpriced > 0)}
}
