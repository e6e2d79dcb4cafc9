package cards

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const maxArrangementSize = 64 << 10

var defaultOrder = []string{"session", "turns", "machine", "plan", "savings", "today", "sessions", "days", "projects"}

// An Arrangement is the user's choice of cards. The zero value is the default.
type Arrangement struct {
	Unpinned bool     `json:"unpinned,omitempty"` // the sidebar waits to be asked for
	Order    []string `json:"order,omitempty"`
	Hidden   []string `json:"hidden,omitempty"`
}

// LoadArrangement reads the file, which need not exist.
func LoadArrangement(path string) (Arrangement, error) {
	var a Arrangement
	text, err := textfile.ReadFile(path, maxArrangementSize)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		return a, nil
	}
	if err != nil {
		return a, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&a); err == nil && !json.Valid(text) {
		err = errors.New("there is more after the closing brace")
	}
	for _, names := range [][]string{a.Order, a.Hidden} {
		for i := 0; i < len(names) && err == nil; i++ {
			names[i], err = cardNamed(names[i])
		}
	}
	if err != nil {
		return Arrangement{}, fmt.Errorf("correct or delete %s: %w", path, err)
	}
	return a, nil
}

// Rearrange applies a command such as "hide turns" or "unpin" to the file. One that cannot be read is left alone.
func Rearrange(path string, words []string) (Arrangement, error) {
	before, err := LoadArrangement(path)
	if err != nil {
		return before, err
	}
	after, err := before.changed(words)
	if err != nil || reflect.DeepEqual(before, after) {
		return before, err
	}
	return after, after.save(path)
}

// save writes through a symbolic link.
func (a Arrangement) save(path string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	data, err := json.MarshalIndent(a, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, append(data, '\n'), 0o644)
}

func cardNamed(typed string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if name == "mac" {
		name = "machine"
	}
	if !slices.Contains(defaultOrder, name) {
		return "", fmt.Errorf("there is no card %q: the cards are %s", typed, strings.Join(defaultOrder, ", "))
	}
	return name, nil
}

// all lists every card once, with those that Order leaves out at the end.
func (a Arrangement) all() []string {
	var names []string
	for _, name := range slices.Concat(a.Order, defaultOrder) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (a Arrangement) shown() []string { return without(a.all(), a.Hidden...) }

func without(names []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

func (a Arrangement) changed(words []string) (Arrangement, error) {
	switch strings.ToLower(strings.Join(words, " ")) {
	case "", "sections":
		return a, nil
	case "reset":
		return Arrangement{Unpinned: a.Unpinned}, nil
	case "pin":
		a.Unpinned = false
		return a, nil
	case "unpin":
		a.Unpinned = true
		return a, nil
	}
	wrongUse := fmt.Errorf("%q is not understood: use pin, unpin, sections, reset, or hide, show, up, down, top or bottom with a card's name", strings.Join(words, " "))
	if len(words) != 2 {
		return a, wrongUse
	}
	name, err := cardNamed(words[1])
	if err != nil {
		return a, err
	}
	others, place := without(a.all(), name), slices.Index(a.all(), name)
	switch strings.ToLower(words[0]) {
	case "hide":
		a.Hidden = append(without(a.Hidden, name), name)
	case "show":
		a.Hidden = without(a.Hidden, name)
	case "up":
		a.Order = slices.Insert(others, max(place-1, 0), name)
	case "down":
		a.Order = slices.Insert(others, min(place+1, len(others)), name)
	case "top":
		a.Order = slices.Insert(others, 0, name)
	case "bottom":
		a.Order = append(others, name)
	default:
		return a, wrongUse
	}
	return a, nil
}

// String describes the arrangement in one line.
func (a Arrangement) String() string {
	text := "Cards: " + strings.Join(a.shown(), ", ") + "."
	if len(a.Hidden) > 0 {
		text += " Hidden: " + strings.Join(a.Hidden, ", ") + "."
	}
	if a.Unpinned {
		return text + " The sidebar opens when asked for."
	}
	return text + " The sidebar opens with each session."
}
