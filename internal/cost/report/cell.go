package report

import (
	"fmt"
	"strconv"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
)

// A cell is one value as a person and as a spreadsheet should get it.
type cell struct {
	text   string
	short  string // for a narrow terminal; empty if text is short already
	value  string // for CSV
	number bool
	tone   ui.Tone // Plain takes the row's
}

const dash = humanize.Unknown

func textCell(text string) cell { return cell{text: text, value: text} }

func countCell(n int64) cell {
	return cell{text: humanize.Count(n), short: humanize.Tokens(n), value: strconv.FormatInt(n, 10), number: true}
}

func numberCell(text string, value float64) cell {
	return cell{text: text, value: strconv.FormatFloat(value, 'f', 6, 64), number: true}
}

// costCell is empty in a spreadsheet if it has only unpriced calls.
func costCell(usd float64, unpriced bool) cell {
	c := numberCell(humanize.Cost(usd, unpriced), usd)
	if unpriced {
		c.tone = ui.Raised
	}
	if c.text == dash {
		c.value = ""
	}
	return c
}

// fineCostCell is for the amounts of single calls, where cents are too coarse.
func fineCostCell(usd float64, atLeast bool) cell {
	c := costCell(usd, atLeast)
	if !atLeast {
		c.text = fmt.Sprintf("$%.4f", usd)
	} else if usd > 0 {
		c.text = fmt.Sprintf("≥$%.4f", usd)
	}
	return c
}

// idCell shortens to the end of an id, which is the part that the panel shows.
func idCell(id string) cell {
	c := textCell(id)
	if letters := []rune(id); len(letters) > 8 {
		c.short = string(letters[len(letters)-8:])
	}
	return c
}
