package harness

import "slices"

// Median is the figure that a benchmark reports of its runs, as one slow run cannot move it.
func Median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
