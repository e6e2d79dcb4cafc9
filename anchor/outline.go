package anchor

import (
	"slices"
	"strings"
)

// Outline is [Apply] for a syntax check: the top-level bodies and object
// literals that no splice touches are left empty. If src parses, any syntax
// error that the splices make is in the outline too, which is far smaller.
func Outline(src []byte, splices []Splice) ([]byte, error) {
	all := slices.Clone(splices)
	for w := newWalker(src, 0); ; {
		before, start := w.last, spaceEnd(src, w.at)
		if !w.step() {
			return Apply(src, all)
		}
		// After these a brace cannot open a list of names, which other code would miss.
		isBody := src[start] == '{' && before > 0 && strings.IndexByte(")>=", src[before-1]) >= 0
		touches := func(s Splice) bool { return s.Start <= w.at && s.End >= start }
		if isBody && !slices.ContainsFunc(splices, touches) {
			all = append(all, Splice{Start: start, End: w.at, Replace: "{}"})
		}
	}
}
