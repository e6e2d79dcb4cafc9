package anchor

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	maxPlaces    = 3
	excerptReach = 60
)

// A Place is a position in the source, with the text around it.
type Place struct {
	Offset int
	Text   string // on one line
}

// A MissError is a pattern that fits nowhere, or in more places than one.
type MissError struct {
	Pattern string
	Count   int     // how many places it fits
	Places  []Place // the first few of them; with none, the text that comes nearest, if any does
}

func (e *MissError) Error() string {
	var msg strings.Builder
	fmt.Fprintf(&msg, "%s matches %d places, want 1", e.Pattern, e.Count)
	label := "at"
	if e.Count == 0 {
		label = "nearest at"
	}
	for _, place := range e.Places {
		fmt.Fprintf(&msg, "\n%s byte %d: %s", label, place.Offset, place.Text)
	}
	return msg.String()
}

// Excerpt is src[start:end] with a little of what surrounds it, on one line
// and shortened in the middle, since a minified line can be megabytes long.
func Excerpt(src []byte, start, end int) string {
	text := src[max(0, start-excerptReach):min(len(src), end+excerptReach)]
	if keep := 3 * excerptReach; len(text) > 2*keep {
		text = slices.Concat(text[:keep], []byte(" … "), text[len(text)-keep:])
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(string(text), "")), " ")
}

func (s *search) miss(within []extent, matches []Match) *MissError {
	miss := &MissError{Pattern: s.source, Count: len(matches)}
	for _, m := range matches[:min(len(matches), maxPlaces)] {
		miss.Places = append(miss.Places, Place{m.Start, Excerpt(s.src, m.Start, m.End)})
	}
	if len(matches) == 0 {
		if near, ok := s.nearest(within); ok {
			miss.Places = []Place{{near.start, Excerpt(s.src, near.start, near.end)}}
		}
	}
	return miss
}

// nearest is the stretch of source that fits the most telling part of the pattern.
func (s *search) nearest(within []extent) (near extent, ok bool) {
	var literals []int
	for i, t := range s.tokens {
		if t.kind == word || t.kind == quoted && t.text != "" {
			literals = append(literals, i)
		}
	}
	slices.SortStableFunc(literals, func(a, b int) int { return cmp.Compare(s.tokens[b].telling(), s.tokens[a].telling()) })

	best := 0
	for _, i := range literals[:min(len(literals), 4)] {
		if stem, at := s.longestStem(s.tokens[i], within); stem > best {
			best, near = stem, extent{at, at + stem}
		}
		for at := range s.occurrences(i, within) {
			first, start := s.rewind(i, at)
			s.attempt(first, start)
			if score := s.likeness(at); score > best {
				best, near = score, extent{start, max(start, s.found[s.got-1].end)}
			}
		}
	}
	return near, best > 0
}

// likeness scores the attempt just made: each token that fitted, and at half weight each that only stands nearby.
func (s *search) likeness(at int) (score int) {
	nearby := s.src[max(0, at-excerptReach):min(len(s.src), at+excerptReach)]
	for i, t := range s.tokens {
		if s.first <= i && i < s.got {
			score += t.telling()
		} else if bytes.Contains(nearby, []byte(t.text)) {
			score += t.telling() / 2
		}
	}
	return score
}

// longestStem finds the longest beginning of a literal, for when upstream has reworded its end.
func (s *search) longestStem(t token, within []extent) (size, at int) {
	for size = len(t.text); size >= 5; size = size * 3 / 4 {
		for _, window := range within {
			if skipped := index(s.src[window.start:window.end], t.text[:size]); skipped >= 0 {
				return size, window.start + skipped
			}
		}
	}
	return 0, 0
}
