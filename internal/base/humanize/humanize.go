// Package humanize writes money, counts, lengths of time, paths and long text for a person to read.
package humanize

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// USD is an amount to the cent, as in $1,234.50. One too small for that is "<$0.01", not nothing.
func USD(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	whole, cents, _ := strings.Cut(fmt.Sprintf("%.2f", math.Abs(usd)), ".")
	digits := grouped(whole) + "." + cents
	if usd <= -0.005 {
		return "-$" + digits
	}
	return "$" + digits
}

// Unknown stands for a figure that cannot be had.
const Unknown = "–"

// Cost is a sum that may leave out calls with no known price: then it is "≥$1.50", or [Unknown] if it has nothing else.
func Cost(usd float64, unpriced bool) string {
	switch {
	case !unpriced:
		return USD(usd)
	case usd == 0:
		return Unknown
	case usd < 0.005:
		return ">$0.00"
	}
	return "≥" + USD(usd)
}

// Count is a whole number in full, as in 12,671.
func Count(n int64) string { return grouped(strconv.FormatInt(n, 10)) }

func grouped(number string) string {
	for i := len(number) - 3; i > 0 && number[i-1] != '-'; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

// Plural counts a regular noun, as in "1 turn", "1,200 turns" or "2 replies".
func Plural(n int, noun string) string {
	switch stem, endsInY := strings.CutSuffix(noun, "y"); {
	case n == 1:
	case endsInY && stem == strings.TrimRight(stem, "aeou"):
		noun = stem + "ies"
	default:
		noun += "s"
	}
	return Count(int64(n)) + " " + noun
}

// Percent is a share of 1 to a tenth of a per cent, as in 37.5%.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// WholePercent is a share from 0 to 1 to the nearest percent, as in 98%.
func WholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Tokens is a count in at most four characters and a sign, as in 950, 1.2k, 367k or 1.5M.
func Tokens(count int64) string {
	value, unit := float64(count), ""
	for _, next := range []string{"k", "M", "B", "T"} {
		if math.Abs(value) < 999.5 {
			break
		}
		value, unit = value/1000, next
	}
	if math.Abs(value) < 9.95 {
		return fmt.Sprint(math.Round(value*10)/10) + unit
	}
	return fmt.Sprintf("%.0f%s", value, unit)
}

// Duration is a length of time in its two largest units, down to minutes: 4m, 1h58m or 3d4h.
func Duration(d time.Duration) string {
	switch minutes := int(d.Minutes()); {
	case minutes < 1:
		return "<1m"
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes < 24*60:
		return fmt.Sprintf("%dh%02dm", minutes/60, minutes%60)
	default:
		return fmt.Sprintf("%dd%dh", minutes/(24*60), minutes/60%24)
	}
}

// Cut is text in at most maxRunes, of which the last is "…" if there was more.
func Cut(text string, maxRunes int) string {
	count, end := 0, 0
	for at := range text {
		if count++; count > maxRunes {
			return text[:end] + "…"
		}
		end = at
	}
	return text
}

// Path writes a path inside home with "~".
func Path(path, home string) string {
	if rest, inside := strings.CutPrefix(path, home+"/"); inside && home != "" {
		return "~/" + rest
	}
	return path
}
