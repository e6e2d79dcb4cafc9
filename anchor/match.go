package anchor

import (
	"bytes"
	"errors"
	"iter"
)

// ErrTooGeneral ends a search that would read the source over and over.
var ErrTooGeneral = errors.New("pattern is too general: put more literal text before its «…»")

// A Match is one place where a pattern fits.
type Match struct {
	Start, End int               // byte offsets of the part between ⟦ and ⟧, or of it all
	Names      map[string]string // what each named hole holds
}

// FindAll returns every place where the pattern fits, in order.
func (p *Pattern) FindAll(src []byte) ([]Match, error) {
	return newSearch(p, src, nil).all([]extent{{0, len(src)}})
}

// Find returns the only place where the pattern fits, or a [*MissError].
func (p *Pattern) Find(src []byte) (Match, error) {
	return newSearch(p, src, nil).only([]extent{{0, len(src)}})
}

type extent struct{ start, end int }

// A search is one pattern tried on one source.
type search struct {
	*Pattern
	src    []byte
	bound  map[string]string // names that earlier sites have settled
	found  []extent          // where each token lies in the current attempt
	first  int               // the token that the current attempt began at
	got    int               // the furthest token that it reached
	budget int               // bytes that runs may still read
}

func newSearch(p *Pattern, src []byte, bound map[string]string) *search {
	return &search{Pattern: p, src: src, bound: bound, found: make([]extent, len(p.tokens)), budget: 32*len(src) + 1<<16}
}

func (s *search) only(within []extent) (Match, error) {
	matches, err := s.all(within)
	if err != nil {
		return Match{}, err
	}
	if len(matches) != 1 {
		return Match{}, s.miss(within, matches)
	}
	return matches[0], nil
}

func (s *search) all(within []extent) ([]Match, error) {
	var matches []Match
	for at := range s.occurrences(s.locator, within) {
		if first, start := s.rewind(s.locator, at); first == 0 && s.attempt(0, start) {
			matches = append(matches, s.match())
		}
		if s.budget < 0 {
			return nil, ErrTooGeneral
		}
	}
	return matches, nil
}

// occurrences yields each offset at which the literal token i stands whole.
func (s *search) occurrences(i int, within []extent) iter.Seq[int] {
	t := s.tokens[i]
	return func(yield func(int) bool) {
		for _, window := range within {
			for from := window.start; from < window.end; {
				skipped := index(s.src[from:window.end], t.text)
				if skipped < 0 {
					break
				}
				at := from + skipped
				from = at + 1
				if t.kind == quoted {
					at--
				}
				if at >= 0 && s.tokenEnd(t, at) >= 0 && !yield(at) {
					return
				}
			}
		}
	}
}

// rewind walks back from token i at offset at, as far as the tokens before it fit.
func (s *search) rewind(i, at int) (first, start int) {
	for ; i > 0 && s.tokens[i-1].kind != run; i-- {
		t, end := s.tokens[i-1], spaceStart(s.src, at)
		start := end - len(t.text)
		switch t.kind {
		case quoted:
			start -= 2
		case identifier:
			start = wordStart(s.src, end)
		case boolean:
			if end > 0 && isDigit(s.src[end-1]) {
				start = end - len("!0")
			}
		}
		if start < 0 || s.tokenEnd(t, start) != end {
			break
		}
		at = start
	}
	return i, at
}

// tokenEnd is where t, which is not a run, ends if it starts at offset at; otherwise -1.
func (s *search) tokenEnd(t token, at int) int {
	rest := s.src[at:]
	if len(rest) == 0 || t.kind != punctuation && isWordByte(rest[0]) && at > 0 && isWordByte(s.src[at-1]) {
		return -1
	}
	size, fits := len(t.text), false
	switch t.kind {
	case punctuation:
		fits = rest[0] == t.text[0]
	case word:
		fits = len(rest) >= size && string(rest[:size]) == t.text && (len(rest) == size || !isWordByte(rest[size]))
	case quoted:
		size += 2
		fits = len(rest) >= size && isQuote(rest[0]) && rest[size-1] == rest[0] && string(rest[1:size-1]) == t.text
	case boolean:
		var value string
		value, size = booleanAt(rest)
		fits = value == t.text
	case identifier:
		size = wordEnd(rest, 0)
		fits = size > 0 && !isDigit(rest[0]) && !reserved[string(rest[:size])]
	}
	if !fits {
		return -1
	}
	return at + size
}

func (s *search) attempt(first, at int) bool {
	s.first, s.got = first, first
	return s.forward(first, at)
}

// forward matches the tokens from i on, starting at offset at.
func (s *search) forward(i, at int) bool {
	for ; i < len(s.tokens); i++ {
		at = spaceEnd(s.src, at)
		if s.tokens[i].kind == run {
			return s.forwardRun(i, at)
		}
		end := s.tokenEnd(s.tokens[i], at)
		if end < 0 || !s.record(i, extent{at, end}) {
			return false
		}
		at, s.got = end, max(s.got, i+1)
	}
	return true
}

func (s *search) forwardRun(i, start int) bool {
	w := newWalker(s.src, start)
	for s.budget >= 0 {
		if s.record(i, extent{start, w.at}) && s.forward(i+1, w.at) {
			return true
		}
		before := w.reached
		moved := w.step()
		s.budget -= w.reached - before + 1
		if !moved {
			break
		}
	}
	return false
}

// record notes where token i lies. It is false if a name would hold two different texts.
func (s *search) record(i int, at extent) bool {
	s.found[i] = at
	t, text := s.tokens[i], s.src[at.start:at.end]
	if !t.isHole() || t.text == "" {
		return true
	}
	if settled, ok := s.bound[t.text]; ok {
		return settled == string(text)
	}
	for j := s.first; j < i; j++ {
		if s.tokens[j].isHole() && s.tokens[j].text == t.text {
			return bytes.Equal(s.src[s.found[j].start:s.found[j].end], text)
		}
	}
	return true
}

func (s *search) match() Match {
	m := Match{Names: map[string]string{}}
	for i, t := range s.tokens {
		if t.isHole() && t.text != "" {
			m.Names[t.text] = string(s.src[s.found[i].start:s.found[i].end])
		}
	}
	switch {
	case s.from < s.to:
		m.Start, m.End = s.found[s.from].start, s.found[s.to-1].end
	case s.from > 0:
		m.Start, m.End = s.found[s.from-1].end, s.found[s.from-1].end
	default:
		m.Start, m.End = s.found[0].start, s.found[0].start
	}
	return m
}
