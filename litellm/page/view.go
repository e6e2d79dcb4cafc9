package page

import (
	"html/template"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
)

// These types and chart are all that page.html knows.

type view struct {
	Style       template.CSS
	GeneratedAt time.Time
	Subject     string
	Sections    []section
	Notes       []string
}

type section struct {
	Title, Lead, Alert string
	Gauges             []gauge
	Figures            *figures
	Chart              *chart
	Tables             []table
	Notes              []string
}

// A gauge is one counter against its cap.
type gauge struct {
	Title, Period, Spend, Cap, Used string
	State                           string  // "over", "short" when the cap will not last, or ""
	Filled, Projected               float64 // per cent of the bar
	Facts                           []tile
	Assumption, Gap                 string // of the forecast; why there is none
}

// figures is a row of single numbers that share a source.
type figures struct {
	Source string
	Tiles  []tile
}

type tile struct {
	Label string
	cell
}

type table struct {
	Title, Source string
	Columns       []string
	Rows          []row
}

type row struct {
	Name, Detail string
	Tags         []string
	Colour       string // of its swatch, if it has one
	Marked       bool
	Cells        []cell
}

// A cell is a figure, with its small print.
type cell struct {
	Text, Detail string
	Alarm        bool
}

const dash = "—"

func unknown(reason string) cell { return cell{Text: dash, Detail: reason} }

func money(usd float64) cell { return cell{Text: humanize.USD(usd)} }

func tokens(count int64) cell { return cell{Text: humanize.Tokens(count)} }

func number(n int64) cell { return cell{Text: humanize.Count(n)} }

func shareOf(part, whole float64) cell {
	if whole <= 0 {
		return unknown("no spend")
	}
	return cell{Text: humanize.Percent(part / whole)}
}

// reformat spells a report's date in another layout.
func reformat(date, from, to string) string {
	t, err := time.Parse(from, date)
	if err != nil {
		return date
	}
	return t.Format(to)
}

func shortDay(date string) string { return reformat(date, time.DateOnly, "Jan 2") }

// moment gives the time of day only where it is not midnight.
func moment(t time.Time) string {
	if t.Equal(t.Truncate(24 * time.Hour)) {
		return t.Format("Mon Jan 2")
	}
	return t.Format("Mon Jan 2, 15:04 UTC")
}

// sentence capitalises text, unless it starts with something other than a word, such as a host.
func sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word != "" && !strings.ContainsAny(word, "./") {
		text = capitalised(text)
	}
	return strings.TrimSuffix(text, ".") + "."
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
