package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
)

// A Table is a report for a person or a spreadsheet.
type Table struct {
	title     string
	columns   []column
	rows      []row
	total     []cell
	notes     []string
	ifEmpty   string // why there are no rows
	hideMoney bool
}

type column struct {
	name       string
	csvName    string // if it is not name
	left       bool
	shrinks    bool
	money      bool
	notInCSV   bool
	expendable int // the highest goes first when room is short; 0 stays
}

type row struct {
	cells    []cell
	parts    []row // a breakdown
	bar      float64
	tokens   int64 // the bar, when money is hidden
	tone     ui.Tone
	notInCSV bool
	// partsOnlyInCSV is for a row whose breakdown the rows below it show.
	partsOnlyInCSV bool
}

// A Style is what the output can show.
type Style struct {
	Width   int // 0 is unlimited
	Color   bool
	Compact bool // short numbers and few columns, whatever the width
}

// shown are the indices of the columns.
func (t *Table) shown() (indices []int) {
	for i, c := range t.columns {
		if !c.money || !t.hideMoney {
			indices = append(indices, i)
		}
	}
	return indices
}

// WriteCSV writes a header and the rows, with each breakdown in the place of its row, so that any column can be summed.
func (t *Table) WriteCSV(w io.Writer) error {
	shown := slices.DeleteFunc(t.shown(), func(i int) bool { return t.columns[i].notInCSV })
	var header []string
	for _, i := range shown {
		header = append(header, cmp.Or(t.columns[i].csvName, t.columns[i].name))
	}
	records := [][]string{header}
	for _, r := range t.rows {
		parts := r.parts
		if r.notInCSV {
			continue
		} else if len(parts) == 0 {
			parts = []row{r}
		}
		for _, part := range parts {
			var record []string
			for _, i := range shown {
				record = append(record, part.cells[i].csv())
			}
			records = append(records, record)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// csv keeps text from being run as a formula, also where a spreadsheet splits at semicolons.
func (c cell) csv() string {
	if c.number {
		return c.value
	}
	pieces := strings.Split(terminal.Clean(c.value), ";")
	for i, piece := range pieces {
		if strings.IndexAny(strings.TrimLeft(piece, ` "`), "=+-@") == 0 {
			pieces[i] = "'" + piece
		}
	}
	return strings.Join(pieces, ";")
}

// Write draws the table, with a bar for each row if there is room.
func (t *Table) Write(w io.Writer, style Style) error {
	width := cmp.Or(style.Width, math.MaxInt32)
	lines := []ui.Line{ui.Bold(ui.Plain, t.title).Cut(width), nil}
	if len(t.rows) == 0 {
		lines = append(lines, ui.Wrap(width, ui.Plain, "", t.ifEmpty)...)
	} else {
		lines = append(lines, t.body(t.fit(width, style.Compact))...)
	}
	if len(t.notes) > 0 && !t.hideMoney {
		lines = append(lines, nil)
		for _, note := range t.notes {
			lines = append(lines, ui.Wrap(width, ui.Plain, "", note)...)
		}
	}
	var out strings.Builder
	for _, line := range lines {
		if line = line.Cut(width); style.Color {
			out.WriteString(line.ANSI())
		} else {
			out.WriteString(strings.TrimRight(line.String(), " "))
		}
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (t *Table) body(f fitting) []ui.Line {
	draw := func(cells []cell, tone ui.Tone, style func(ui.Tone, string) ui.Line) ui.Line {
		var parts []ui.Line
		for _, i := range f.shown {
			text := style(cmp.Or(cells[i].tone, tone), f.text(cells[i]))
			if t.columns[i].left {
				parts = append(parts, text.Left(f.widths[i]), ui.Space(gap))
			} else {
				parts = append(parts, text.Right(f.widths[i]), ui.Space(gap))
			}
		}
		return ui.Join(parts[:len(parts)-1]...)
	}
	rule := ui.Text(ui.Dim, strings.Repeat("─", f.width()))
	lines := []ui.Line{draw(t.header(), ui.Plain, ui.Bold), rule}
	for _, r := range t.rows {
		line := draw(r.cells, r.tone, ui.Text)
		if length := t.barOf(r); f.bar > 0 && length > 0 {
			filled := max(int(math.Round(length/f.longest*float64(f.bar))), 1)
			line = ui.Join(line, ui.Space(gap), ui.Text(cmp.Or(r.tone, ui.Neutral), strings.Repeat("▇", filled)))
		}
		lines = append(lines, line)
		for _, part := range r.parts {
			if !r.partsOnlyInCSV {
				lines = append(lines, draw(part.cells, part.tone, ui.Text))
			}
		}
	}
	if t.total != nil {
		lines = append(lines, rule, draw(t.total, ui.Plain, ui.Bold))
	}
	return lines
}

func (t *Table) header() []cell {
	cells := make([]cell, len(t.columns))
	for i, c := range t.columns {
		cells[i] = textCell(c.name)
	}
	return cells
}

func (t *Table) barOf(r row) float64 {
	if t.hideMoney {
		return float64(r.tokens)
	}
	return r.bar
}
