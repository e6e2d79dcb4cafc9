package anchor

import (
	"cmp"
	"fmt"
	"slices"
)

// A Splice is an [Edit] that has found its place, with its names filled in.
type Splice struct {
	Patch                  string // the ID of the patch that it came from
	Start, End             int
	Before, Replace, After string
}

// An OverlapError is two splices that cannot both be made.
type OverlapError struct{ A, B Splice }

func (e *OverlapError) Error() string {
	return fmt.Sprintf("edits of %s and %s overlap at byte %d", e.A.Patch, e.B.Patch, max(e.A.Start, e.B.Start))
}

// Check returns an [*OverlapError] unless the splices can all be made. They
// may touch, and they may nest as long as the outer one replaces nothing.
func Check(splices []Splice) error {
	return walk(splices, func(Splice) {}, func(Splice) {})
}

// Apply returns src with the splices made. Of two that wrap the same text, the later one ends up outside.
func Apply(src []byte, splices []Splice) ([]byte, error) {
	size := len(src)
	for _, s := range splices {
		if s.Start < 0 || s.End < s.Start || s.End > len(src) {
			return nil, fmt.Errorf("an edit of %s lies outside the source: locate it in this source first", s.Patch)
		}
		size += len(s.Before) + len(s.Replace) + len(s.After)
	}
	out, copied := make([]byte, 0, size), 0
	insert := func(at int, text string) {
		out, copied = append(append(out, src[copied:at]...), text...), at
	}
	enter := func(s Splice) {
		insert(s.Start, s.Before+s.Replace)
		if s.Replace != "" {
			copied = s.End
		}
	}
	if err := walk(splices, enter, func(s Splice) { insert(s.End, s.After) }); err != nil {
		return nil, err
	}
	return append(out, src[copied:]...), nil
}

// walk enters and leaves each splice in the order of the output.
func walk(splices []Splice, enter, leave func(Splice)) error {
	var open []Splice
	leaveThoseBefore := func(offset int) {
		for len(open) > 0 && (offset < 0 || open[len(open)-1].End <= offset) {
			leave(open[len(open)-1])
			open = open[:len(open)-1]
		}
	}
	for _, s := range outermostFirst(splices) {
		leaveThoseBefore(s.Start)
		if len(open) > 0 {
			if outer := open[len(open)-1]; outer.Replace != "" || outer.End < s.End {
				return &OverlapError{outer, s}
			}
		}
		enter(s)
		open = append(open, s)
	}
	leaveThoseBefore(-1)
	return nil
}

func outermostFirst(splices []Splice) []Splice {
	var insertions, wrappers, replacements []Splice
	for _, s := range splices {
		switch {
		case s.Start == s.End:
			insertions = append(insertions, s)
		case s.Replace == "":
			wrappers = append(wrappers, s)
		default:
			replacements = append(replacements, s)
		}
	}
	slices.Reverse(wrappers)
	ranges := append(wrappers, replacements...)
	slices.SortStableFunc(ranges, func(a, b Splice) int { return cmp.Compare(b.End, a.End) })
	sorted := append(insertions, ranges...)
	slices.SortStableFunc(sorted, func(a, b Splice) int { return cmp.Compare(a.Start, b.Start) })
	return sorted
}
