package page

import (
	"fmt"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
)

// Local is one machine's use of Claude Code, as its value at API rates. The
// caller works it out. It is shown apart from a proxy's figures, which it can overlap.
type Local struct {
	Gap string `json:"gap,omitempty"` // when set, why there are no figures

	Zone      string `json:"zone,omitempty"` // whose days these are, such as "CET"
	Today     Value  `json:"today,omitzero"`
	Yesterday Value  `json:"yesterday,omitzero"`
	Week      Value  `json:"week,omitzero"`  // seven days
	Month     Value  `json:"month,omitzero"` // the calendar month so far

	Days     []Day    `json:"days,omitempty"`     // an unbroken run, up to today
	Projects []Share  `json:"projects,omitempty"` // over Days
	Models   []Share  `json:"models,omitempty"`   // over Days
	Notes    []string `json:"notes,omitempty"`
}

// A Value is some calls at API rates.
type Value struct {
	USD      float64 `json:"usd"`
	Calls    int     `json:"calls"`
	Unpriced int     `json:"unpriced,omitempty"` // calls that USD leaves out
	Partial  int     `json:"partial,omitempty"`  // calls for which more was billed than is recorded
}

// Known is false when there were calls and none of them has a price.
func (v Value) Known() bool { return v.Unpriced == 0 || v.USD > 0 }

// String is the amount, marked as a least one if some calls have no price or are recorded in part.
func (v Value) String() string {
	if !v.Known() {
		return dash
	}
	return humanize.Cost(v.USD, v.Unpriced > 0 || v.Partial > 0)
}

// A Share is one project's or one model's part.
type Share struct {
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"` // such as a project's path
	Value  Value  `json:"value"`
	Today  Value  `json:"today"`
}

func (v Value) cell() cell {
	c := cell{Text: v.String()}
	if v.Unpriced > 0 {
		c.Detail = humanize.Count(int64(v.Unpriced)) + " unpriced"
	}
	return c
}

func (l *Local) section() section {
	s := section{
		Title: "This machine",
		Lead:  "Claude Code's use here, as its value at API rates. It is not a bill: a subscription may cover it, and a proxy counts its own share.",
		Notes: l.Notes,
	}
	if l.Gap != "" {
		s.Alert = sentence(l.Gap)
		return s
	}
	source := "value at API rates · " + l.Zone + " days"
	s.Figures = &figures{Source: source, Tiles: []tile{
		{"Today", l.Today.cell()}, {"Yesterday", l.Yesterday.cell()}, {"Last 7 days", l.Week.cell()}, {"This month", l.Month.cell()},
	}}
	if len(l.Models) == 0 {
		s.Notes = append([]string{fmt.Sprintf("No use in the last %d days.", len(l.Days))}, s.Notes...)
		return s
	}
	colours := palette{}
	s.Chart = newChart("Daily value by model", source, l.Days, 0, colours)

	source = fmt.Sprintf("value at API rates · last %d days", len(l.Days))
	models := shareTable("Models", "Model", source, l.Models)
	for i := range models.Rows {
		models.Rows[i].Colour = colours.colour(l.Models[i].Name)
	}
	s.Tables = []table{shareTable("Projects", "Project", source, l.Projects), models}
	return s
}

func shareTable(title, column, source string, shares []Share) table {
	total := 0.0
	for _, share := range shares {
		total += share.Value.USD
	}
	t := table{Title: title, Source: source, Columns: []string{column, "Value", "Share", "Today"}}
	for _, share := range shares {
		part := shareOf(share.Value.USD, total)
		if !share.Value.Known() {
			part = unknown("no price")
		}
		t.Rows = append(t.Rows, row{Name: share.Name, Detail: share.Detail, Cells: []cell{share.Value.cell(), part, share.Today.cell()}})
	}
	return t
}
