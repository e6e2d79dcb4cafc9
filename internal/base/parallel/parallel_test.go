package parallel

import (
	"errors"
	"io"
	"slices"
	"testing"
)

func TestEachIndexIsTakenOnce(t *testing.T) {
	for _, count := range []int{0, 1, 7, 8, 1000} {
		taken := make([]int, count)
		Do(count, 7, func(i int) { taken[i]++ })
		if !slices.Equal(taken, slices.Repeat([]int{1}, count)) {
			t.Errorf("of %d: %v", count, taken)
		}
	}
}

func TestAnErrorEndsTheLoop(t *testing.T) {
	err := Each(1000, 7, func(failed *bool, _ int) error {
		if *failed {
			t.Error("a goroutine went on after its error")
		}
		*failed = true
		return io.EOF
	})
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}
