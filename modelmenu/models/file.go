package models

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

// MaxFileSize is the largest file of corrections that [Load] reads, in bytes.
const MaxFileSize = 1 << 20

// Corrections is the content of models.json: a [Correction] for each model id.
type Corrections map[string]Correction

// Load is [Builtin] with the corrections in a models.json. The file may be absent or blank.
func Load(path string) (*Table, error) {
	text, err := textfile.ReadFile(path, MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Builtin(), nil
	}
	if err != nil {
		return nil, err
	}
	table, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}

// Parse is [Load] for the file's text.
func Parse(text []byte) (*Table, error) {
	var corrections Corrections
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&corrections); err != nil && err != io.EOF {
		return nil, explain(err, text)
	}
	if _, err := dec.Token(); err != io.EOF {
		return nil, fmt.Errorf("line %d: remove what follows the closing brace", lineAt(text, dec.InputOffset()))
	}
	if id, twice := repeatedKey(text); twice {
		return nil, fmt.Errorf("%q is there twice: merge the two entries", id)
	}
	return New(corrections)
}

// repeatedKey looks in a valid object for what decoding would silently overwrite.
func repeatedKey(text []byte) (key string, found bool) {
	dec := json.NewDecoder(bytes.NewReader(text))
	seen := map[json.Token]bool{}
	for _, err := dec.Token(); err == nil && dec.More(); err = dec.Decode(new(json.RawMessage)) {
		token, _ := dec.Token()
		if seen[token] {
			return fmt.Sprint(token), true
		}
		seen[token] = true
	}
	return "", false
}

// New is [Builtin] with corrections.
func New(corrections Corrections) (*Table, error) {
	t := Builtin()
	seen := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(corrections)) {
		id := Canonical(key)
		if other, twice := seen[id]; twice {
			return nil, fmt.Errorf("%q and %q are the same model: keep one", other, key)
		}
		seen[id] = key
		if err := t.correct(id, corrections[key]); err != nil {
			return nil, fmt.Errorf("%q: %w", key, err)
		}
	}
	return t, nil
}

// explain words a decoding error for the person who typed the file.
func explain(err error, text []byte) error {
	const shape = `an entry looks like "claude-opus-5-6": {"prices": [{"input": 4, "output": 20, "cacheRead": 0.2}]}`
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON, which has straight quotes, no comments and no trailing commas: %w", lineAt(text, syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: unexpected %s: %s", lineAt(text, wrong.Offset), wrong.Value, shape)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file ends early: add the missing closing bracket")
	}
	return fmt.Errorf("%s: %s", strings.TrimPrefix(err.Error(), "json: "), shape)
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n"))
}
