package anchor

import (
	"fmt"
	"maps"
	"strings"
)

// Reach is how far, in bytes, [Edit.Near] looks to either side.
const Reach = 2000

// An Edit finds one place and changes it. With Before, Replace and After all
// empty it changes nothing, and serves to bind names or to require the place.
type Edit struct {
	Match string // a pattern, which must fit exactly one place

	// Either of these narrows the search, for a Match that is not unique by itself.
	In   string // a pattern with one match: look only inside its marked part
	Near string // exact text: look only within [Reach] of it

	// In these, «name» stands for what any edit of the patch bound to it.
	Before  string // inserted ahead of the marked part
	Replace string // takes its place, unless empty
	After   string // inserted behind it
}

// A Patch is edits that stand or fall together. A name that one edit binds
// has to hold the same text in those that follow.
type Patch struct {
	ID    string
	Edits []Edit
	Names map[string]string // bound before the first edit
}

// Locate finds the place of every edit. It returns what to change, or the first failure.
func (p Patch) Locate(src []byte) ([]Splice, error) {
	names := map[string]string{}
	maps.Copy(names, p.Names)
	matches := make([]Match, len(p.Edits))
	for i, edit := range p.Edits {
		var err error
		if matches[i], err = edit.find(src, names); err != nil {
			return nil, err
		}
	}

	var splices []Splice
	for i, edit := range p.Edits {
		if edit.Before+edit.Replace+edit.After == "" {
			continue
		}
		s := Splice{p.ID, matches[i].Start, matches[i].End, edit.Before, edit.Replace, edit.After}
		for _, text := range []*string{&s.Before, &s.Replace, &s.After} {
			var err error
			if *text, err = expand(*text, names); err != nil {
				return nil, err
			}
		}
		splices = append(splices, s)
	}
	return splices, nil
}

// find returns the edit's place, and adds what it binds to names.
func (e Edit) find(src []byte, names map[string]string) (Match, error) {
	scope := extent{0, len(src)}
	if e.In != "" {
		outer, err := Edit{Match: e.In}.find(src, names)
		if err != nil {
			return Match{}, err
		}
		scope = extent{outer.Start, outer.End}
	}
	within := []extent{scope}
	if e.Near != "" {
		if within = around(src, scope, e.Near); len(within) == 0 {
			return Match{}, &MissError{Pattern: e.Near}
		}
	}
	pattern, err := Compile(e.Match)
	if err != nil {
		return Match{}, err
	}
	m, err := newSearch(pattern, src, names).only(within)
	maps.Copy(names, m.Names)
	return m, err
}

// around returns the parts of scope within Reach of text, in order and not overlapping.
func around(src []byte, scope extent, text string) []extent {
	var windows []extent
	for from := scope.start; ; {
		skipped := index(src[from:scope.end], text)
		if skipped < 0 {
			return windows
		}
		window := extent{max(scope.start, from+skipped-Reach), min(scope.end, from+skipped+len(text)+Reach)}
		if last := len(windows) - 1; last >= 0 && window.start <= windows[last].end {
			windows[last].end = window.end
		} else {
			windows = append(windows, window)
		}
		from += skipped + len(text)
	}
}

func expand(template string, names map[string]string) (string, error) {
	var out strings.Builder
	for {
		literal, rest, hasHole := strings.Cut(template, "«")
		out.WriteString(literal)
		if !hasHole {
			return out.String(), nil
		}
		var name string
		name, template, _ = strings.Cut(rest, "»")
		hole, _ := parseHole(name)
		value, ok := names[hole.text]
		if !ok {
			return "", fmt.Errorf("no pattern of the patch binds «%s»", name)
		}
		out.WriteString(value)
	}
}
