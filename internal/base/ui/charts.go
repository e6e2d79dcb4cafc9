package ui

import (
	"math"
	"strings"
)

// Less than a full cell high, so that bars on neighbouring lines stay apart.
const (
	filledCell = "▆"
	emptyCell  = "▁"
)

// A Value is one quantity of a chart.
type Value struct {
	Amount float64
	Tone   Tone
}

func cells(amount, full float64, width int) int {
	if !(amount > 0 && full > 0) {
		return 0
	}
	return int(math.Round(min(amount/full, 1) * float64(width)))
}

// Bar draws parts end to end against full, with each tick marked where the bar has not reached.
func Bar(width int, full float64, parts []Value, ticks ...Value) Line {
	var line Line
	filled, sum := 0, 0.0
	for _, part := range parts {
		sum += part.Amount
		end := max(cells(sum, full, width), filled)
		if end == 0 && sum > 0 {
			end = min(1, width) // a little is not nothing
		}
		line = Join(line, Text(part.Tone, strings.Repeat(filledCell, max(end-filled, 0))))
		filled = max(end, 0)
	}
	for column := filled; column < width; column++ {
		cell := Text(Dim, emptyCell)
		for _, tick := range ticks {
			if min(cells(tick.Amount, full, width), width-1) == column {
				cell = Text(tick.Tone, "│")
			}
		}
		line = Join(line, cell)
	}
	return line
}

// Gauge is a Bar with one part.
func Gauge(width int, full, amount float64, tone Tone) Line {
	return Bar(width, full, []Value{{amount, tone}})
}

// Columns draws each value as a column, step cells wide and height lines tall, scaled to the largest.
func Columns(values []Value, step, height int) []Line {
	eighths := []rune(" ▁▂▃▄▅▆▇█")
	top := 0.0
	for _, v := range values {
		top = max(top, v.Amount)
	}
	lines := make([]Line, height)
	for _, v := range values {
		level := cells(v.Amount, top, 8*height)
		if v.Amount > 0 {
			level = max(level, 1)
		}
		for row := range lines {
			below := height - 1 - row
			cell := Text(v.Tone, strings.Repeat(string(eighths[min(max(level-8*below, 0), 8)]), step))
			if level == 0 && below == 0 {
				cell = Text(Dim, "·").Left(step)
			}
			lines[row] = Join(lines[row], cell)
		}
	}
	return lines
}

// Table aligns rows in exactly width columns. The column numbered flex takes
// up the slack or gives way, and is set left; the others are set right.
func Table(width, flex int, rows [][]Line) []Line {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cell.Width())
		}
	}
	slack := width
	for _, w := range widths {
		slack -= w
	}
	gaps := max(len(widths)-1, 1)
	gap := min(max(slack/gaps, 1), 2)
	lines := make([]Line, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			if i == flex {
				cell = cell.Left(widths[i] + slack - gap*gaps)
			} else {
				cell = cell.Right(widths[i])
			}
			lines[r] = Join(lines[r], Space(min(i, 1)*gap), cell)
		}
	}
	return lines
}
