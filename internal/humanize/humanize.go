// Package humanize writes money, token counts and lengths of time for a narrow column.
package humanize

import (
	"fmt"
	"math"
	"time"
)

// USD is an amount to the cent, as in $1,234.50. One too small for that is "<$0.01", not nothing.
func USD(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	digits := fmt.Sprintf("%.2f", math.Abs(usd))
	for i := len(digits) - len("000.00"); i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if usd <= -0.005 {
		return "-$" + digits
	}
	return "$" + digits
}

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
