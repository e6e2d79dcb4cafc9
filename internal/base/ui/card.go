package ui

import "strings"

// borderlessBelow is the width under which a card's sides cost more than they give.
const borderlessBelow = 44

// A Card is a titled group of lines.
type Card struct {
	Title string
	Aside Line // at the right of the title, when there is room
	Body  []Line
}

// Add appends lines to the body.
func (c *Card) Add(lines ...Line) { c.Body = append(c.Body, lines...) }

// Inner is the width that the body of a card has.
func Inner(width int) int {
	if width < borderlessBelow {
		return width
	}
	return width - 4
}

// Rows draws the card at exactly width columns.
func (c Card) Rows(width int) []Line {
	inner := Inner(width)
	if inner == width {
		rows := []Line{c.heading(width)}
		for _, line := range c.Body {
			rows = append(rows, line.Left(width))
		}
		return rows
	}
	rows := []Line{Join(Text(Dim, "╭ "), c.heading(width-3), Text(Dim, "╮"))}
	for _, line := range c.Body {
		rows = append(rows, Join(Text(Dim, "│ "), line.Left(inner), Text(Dim, " │")))
	}
	return append(rows, Join(Text(Dim, "╰"), rule(width-2), Text(Dim, "╯")))
}

func (c Card) heading(width int) Line {
	title := Bold(Plain, c.Title+" ").Cut(width)
	aside := Join(Space(1), c.Aside, Space(1))
	if c.Aside.Width() == 0 || title.Width()+aside.Width() >= width {
		aside = nil
	}
	return Join(title, rule(width-title.Width()-aside.Width()), aside)
}

func rule(width int) Line { return Text(Dim, strings.Repeat("─", max(width, 0))) }
