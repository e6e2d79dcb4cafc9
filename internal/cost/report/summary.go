package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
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
	Partial  int      `json:"partlyRecordedCalls,omitempty"`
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
	return totalsJSON{countersOf(s.Tokens), s.Total(), s.USD, s.UnpricedModels(), s.Partial}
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
	used := column{name: "Models", left: true, shrinks: true}
	if !o.Breakdown {
		used.expendable = 6
	}
	columns := append(leading, used,
		column{name: "Input", expendable: 5},
		column{name: "Output", expendable: 3},
		column{name: "Cache write", expendable: 4},
		column{name: "Cache read", expendable: 4},
		column{name: "Tokens", expendable: 1},
		column{name: "Cost", money: true})
	return summaryTable{&Table{title: title, columns: columns, ifEmpty: o.nothing("calls")}, o, len(leading)}
}

func (t summaryTable) add(s usage.Summary, tone ui.Tone, leading ...cell) {
	t.rows = append(t.rows, t.row(s, tone, leading))
}

func (t summaryTable) row(s usage.Summary, tone ui.Tone, leading []cell) row {
	used := cell{value: strings.Join(modelsUsed(s), " ")}
	var parts []row
	var names []string
	for _, m := range t.oneSpelling(s).Models {
		name := cell{text: t.options.Prices.Name(m.Model), value: lineName(m)}
		if !t.options.Breakdown {
			if !slices.Contains(names, name.text) {
				names = append(names, name.text)
			}
			continue
		}
		if m.Hidden {
			name.text += hiddenSuffix
		} else if m.Fast {
			name.text += " (fast)"
		}
		parts = append(parts, row{cells: append(unseen(leading), figures(name, m.Totals)...), tone: ui.Dim})
	}
	used.text = strings.Join(names, ", ")
	return row{cells: slices.Concat(leading, figures(used, s.Totals)), parts: parts, bar: s.USD, tokens: s.Total(), tone: tone}
}

// oneSpelling puts all spellings of a model under the one that cost most.
func (t summaryTable) oneSpelling(s usage.Summary) usage.Summary {
	if len(s.Models) < 2 || t.options.ForCSV {
		return s
	}
	spellings := map[string]string{}
	return s.Named(func(id string) string {
		model := models.Canonical(id)
		if known, ok := t.options.Prices.Lookup(id); ok {
			model = known.ID
		}
		spellings[model] = cmp.Or(spellings[model], id)
		return spellings[model]
	})
}

// unseen are cells for a spreadsheet alone, which needs them in every row.
func unseen(cells []cell) []cell {
	hidden := make([]cell, len(cells))
	for i, c := range cells {
		hidden[i] = cell{value: c.value, number: c.number}
	}
	return hidden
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

func figures(used cell, t usage.Totals) []cell {
	return []cell{used, countCell(t.Input), countCell(t.Output), countCell(t.CacheWrite()), countCell(t.CacheRead),
		countCell(t.Total()), costCell(t.USD, t.AtLeast())}
}
