// Package models is the one table of model ids, spellings, dated prices and context windows.
//
// Start with [Load], which lays a user's corrections over [Builtin]. Find a
// model with [Table.Lookup], however its id is spelled, and price a call with
// [Model.Cost]. The package does no work at init and links no HTTP code.
package models

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Model is one row of a [Table]. Treat it as read-only.
type Model struct {
	ID   string `json:"id"`   // "claude-opus-5-6"
	Name string `json:"name"` // "Opus 5.6"
	// Window is the context, in tokens, that Claude Code gives the plain id; 0 when unknown.
	Window int `json:"window,omitempty"`
	// Spellings are further ids, such as a gateway's own name for the model.
	Spellings []string `json:"spellings,omitempty"`
	// Prices is oldest first, and the first has no start.
	Prices []Price `json:"prices"`
}

// A Table finds models by id. It is safe for concurrent use.
type Table struct {
	models    map[string]*Model // by canonical id
	spellings map[string]*Model // by lower-case spelling
}

// Lookup finds a model by any spelling of its id. A version that the table
// does not hold is never matched to an older one. When pricing many calls, look
// each distinct id up once.
func (t *Table) Lookup(id string) (*Model, bool) {
	plain, _ := CutLongContext(id)
	if m, ok := t.spellings[strings.ToLower(plain)]; ok {
		return m, true
	}
	if m, ok := t.models[plain]; ok {
		return m, true
	}
	canonical := Canonical(plain)
	if m, ok := t.models[canonical]; ok {
		return m, true
	}
	if standard, ok := strings.CutSuffix(canonical, "-flex"); ok && strings.HasPrefix(standard, "gpt-") {
		return t.flex(standard)
	}
	m, ok := t.models[withoutDate(canonical)]
	return m, ok
}

// flex is OpenAI's slower tier of service, at half the price.
func (t *Table) flex(id string) (*Model, bool) {
	standard, ok := t.Lookup(id)
	if !ok {
		return nil, false
	}
	m := &Model{ID: standard.ID + "-flex", Name: standard.Name + "-flex"}
	for _, p := range standard.Prices {
		m.Prices = append(m.Prices, p.times(0.5))
	}
	return m, true
}

// Window is the context, in tokens, that Claude Code gives id, which may end in "[1m]".
func (t *Table) Window(id string) (tokens int, ok bool) {
	if _, long := CutLongContext(id); long {
		return million, true
	}
	if m, ok := t.Lookup(id); ok && m.Window > 0 {
		return m.Window, true
	}
	return 0, false
}

// Name is a short name to show for id, such as "Opus 5.6", even when the table does not hold it.
func (t *Table) Name(id string) string {
	if m, ok := t.Lookup(id); ok {
		return m.Name
	}
	if release, ok := ParseID(id); ok {
		return release.Name()
	}
	return id
}

// All lists the models by family, newest first.
func (t *Table) All() []*Model {
	return slices.SortedFunc(maps.Values(t.models), func(a, b *Model) int {
		ra, _ := ParseID(a.ID)
		rb, _ := ParseID(b.ID)
		return cmp.Or(cmp.Compare(familyRank(ra.Family), familyRank(rb.Family)),
			cmp.Compare(ra.Family, rb.Family), rb.Compare(ra), cmp.Compare(a.ID, b.ID))
	})
}

func familyRank(family string) int {
	if i := slices.Index(families, family); i >= 0 {
		return i
	}
	return len(families)
}
