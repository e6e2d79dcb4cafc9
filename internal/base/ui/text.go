// Package ui sets text, charts and cards into rows of a given width, and
// draws the same rows for a terminal (ANSI) and for Claude Code (Tree).
//
// Start with Text, which is the only way in for a string and makes it safe to draw.
package ui

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
)

// A Tone is a colour, named for what it means.
type Tone uint8

const (
	Plain   Tone = iota
	Dim          // labels, and what is not there yet
	Normal       // green
	Raised       // yellow
	High         // red
	Extreme      // purple: far out of range
	Current      // cyan: this session, hour, day or project
	Neutral      // blue: a quantity that is not being judged
	firstSeries
)

// Series is the nth colour for telling things apart. None of them has a meaning.
func Series(n int) Tone { return firstSeries + Tone(n%(len(palette)-int(firstSeries))) }

// Grade is Normal below the first step, then Raised, High and Extreme from each step on.
func Grade(value float64, steps ...float64) Tone {
	tone := Normal
	for _, step := range steps {
		if value >= step {
			tone++
		}
	}
	return tone
}

type span struct {
	text   string
	tone   Tone
	bold   bool
	action string // set on a button
	hotkey string
	link   string
}

// A Line is styled text that holds no control characters.
type Line []span

// Text is a Line in one tone.
func Text(tone Tone, text string) Line { return Line{{text: terminal.Clean(text), tone: tone}} }

// Bold is Text in bold.
func Bold(tone Tone, text string) Line {
	line := Text(tone, text)
	line[0].bold = true
	return line
}

// Figure is a value with dim words before and after it.
func Figure(before string, tone Tone, value, after string) Line {
	return Join(Text(Dim, before), Text(tone, value), Text(Dim, after))
}

// Unknown stands for a figure that cannot be had.
var Unknown = Line{{text: humanize.Unknown, tone: Dim}}

// Button is drawn as "[ label ]". action is "hide", or a subcommand for the mod to run. hotkey is a letter, or "".
func Button(action, label, hotkey string) Line {
	line := Text(Plain, "[ "+label+" ]")
	line[0].action, line[0].hotkey = action, hotkey
	return line
}

// Link is an address that can be clicked.
func Link(url string) Line {
	line := Text(Neutral, url)
	line[0].link = line[0].text
	return line
}

// Space is n blank columns.
func Space(n int) Line { return Text(Plain, strings.Repeat(" ", max(n, 0))) }

// Join puts lines end to end.
func Join(parts ...Line) Line {
	var line Line
	for _, part := range parts {
		for _, s := range part {
			if last := len(line) - 1; last >= 0 && line[last].continuedBy(s) {
				line[last].text += s.text
			} else if s.text != "" {
				line = append(line, s)
			}
		}
	}
	return line
}

func (s span) continuedBy(next span) bool {
	s.text, next.text = "", ""
	return s == next && s.action == "" && s.link == ""
}

// String is the line without its styles.
func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// Width is how many terminal columns the line takes.
func (l Line) Width() int { return uniseg.StringWidth(l.String()) }

// Toned is the line in one tone.
func (l Line) Toned(tone Tone) Line {
	toned := Join(l)
	for i := range toned {
		toned[i].tone = tone
	}
	return toned
}

// Cut shortens the line to width, ending it with an ellipsis when something was lost.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	var cut Line
	room := width - 1
	for _, s := range l {
		if room < 0 {
			break
		}
		end := 0
		for clusters := uniseg.NewGraphemes(s.text); clusters.Next(); {
			if room -= clusters.Width(); room < 0 {
				s.text, s.action = s.text[:end]+"…", ""
				break
			}
			_, end = clusters.Positions()
		}
		cut = append(cut, s)
	}
	return cut
}

// Left fills exactly width columns, with the text at the left.
func (l Line) Left(width int) Line {
	l = l.Cut(width)
	return Join(l, Space(width-l.Width()))
}

// Right fills exactly width columns, with the text at the right.
func (l Line) Right(width int) Line {
	l = l.Cut(width)
	return Join(Space(width-l.Width()), l)
}

// Spread puts left and right at the two ends of width. Left gives way first.
func Spread(width int, left, right Line) Line {
	right = right.Cut(width)
	return Join(left.Cut(width-right.Width()-1).Left(width-right.Width()), right)
}

// Flow sets items side by side with gap between them, starting a new line where one does not fit.
func Flow(width int, gap Line, items ...Line) []Line {
	var lines []Line
	for _, item := range items {
		switch last := len(lines) - 1; {
		case item.Width() == 0:
		case last >= 0 && lines[last].Width()+gap.Width()+item.Width() <= width:
			lines[last] = Join(lines[last], gap, item)
		default:
			lines = append(lines, item.Cut(width))
		}
	}
	return lines
}

// Wrap breaks prose between words. Lines after the first are indented to clear the mark.
func Wrap(width int, tone Tone, mark, prose string) []Line {
	var words []Line
	for word := range strings.FieldsSeq(prose) {
		words = append(words, Text(tone, word))
	}
	lead := Text(tone, mark)
	lines := Flow(width-lead.Width(), Text(tone, " "), words...)
	for i := range lines {
		lines[i] = Join(lead, lines[i])
		lead = Space(lead.Width())
	}
	return lines
}
