package report

import (
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
)

const (
	gap                  = 2
	shortestBar, fullBar = 10, 20
	// A column of text is cut to comfortable before any column is dropped, and to cramped after.
	comfortable, cramped = 22, 6
)

// A fitting is how a table is made to fit a width.
type fitting struct {
	shown   []int // indices of columns
	widths  []int // by index
	short   bool
	bar     int     // columns
	longest float64 // what a full bar stands for
}

func (f fitting) text(c cell) string {
	if f.short && c.short != "" {
		return c.short
	}
	return c.text
}

// width leaves out the bar.
func (f fitting) width() int {
	total := -gap
	for _, i := range f.shown {
		total += f.widths[i] + gap
	}
	return total
}

// fit gives up one thing after another until the table fits: long text, long
// numbers, the expendable columns, the bar, and then most of the text.
func (t *Table) fit(width int, compact bool) fitting {
	f := fitting{shown: t.shown(), short: compact}
	for _, r := range t.rows {
		f.longest = max(f.longest, t.barOf(r))
	}
	room := width
	if f.longest > 0 {
		room -= gap + shortestBar
	}
	for compact && t.dropColumn(&f, 3) {
	}
	for t.measure(&f); !t.shrink(&f, room, comfortable); t.measure(&f) {
		if !f.short {
			f.short = true
		} else if !t.dropColumn(&f, 1) {
			t.measure(&f)
			t.shrink(&f, width, cramped)
			break
		}
	}
	f.bar = min(width-f.width()-gap, fullBar)
	return f
}

func (t *Table) measure(f *fitting) {
	f.widths = make([]int, len(t.columns))
	widen := func(cells []cell) {
		for i, c := range cells {
			if text := f.text(c); len(text) > f.widths[i] { // no text is wider than its bytes
				f.widths[i] = max(f.widths[i], ui.Text(ui.Plain, text).Width())
			}
		}
	}
	widen(t.header())
	widen(t.total)
	for _, r := range t.rows {
		widen(r.cells)
		for _, part := range r.parts {
			widen(part.cells)
		}
	}
}

// shrink cuts columns of text, last first and to no less than least, and reports whether that was enough.
func (t *Table) shrink(f *fitting, room, least int) bool {
	for _, i := range slices.Backward(f.shown) {
		if excess := f.width() - room; excess > 0 && t.columns[i].shrinks && f.widths[i] > least {
			f.widths[i] = max(f.widths[i]-excess, least)
		}
	}
	return f.width() <= room
}

// dropColumn removes the most expendable columns, if they are at least that expendable.
func (t *Table) dropColumn(f *fitting, least int) bool {
	highest := 0
	for _, i := range f.shown {
		highest = max(highest, t.columns[i].expendable)
	}
	if highest < least {
		return false
	}
	f.shown = slices.DeleteFunc(f.shown, func(i int) bool { return t.columns[i].expendable == highest })
	return true
}
