package humanize

import (
	"fmt"
	"strings"
)

// Count is a whole number in full, as in 12,671.
func Count(n int64) string {
	return strings.Replace(strings.TrimSuffix(USD(float64(n)), ".00"), "$", "", 1)
}

// Percent is a share of 1 to a tenth of a per cent, as in 37.5%.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
