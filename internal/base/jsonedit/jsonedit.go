// Package jsonedit changes a few values in a JSON file that belongs to the user,
// and leaves the rest as it was: order, layout, line ends, mode and any symlink.
//
// [Open] a file, call [File.Set] or [File.Delete], then [File.Save].
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const (
	maxSize       = 4 << 20
	byteOrderMark = "\uFEFF"
)

// A File is a JSON object and the changes planned for it.
type File struct {
	Path     string
	Original []byte // nil when there is no such file

	bom, text string
}

// Open reads a file. One that is absent or blank counts as an empty object.
func Open(path string) (*File, error) {
	original, err := read(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path}
	if err := f.Reset(original); err != nil {
		return nil, err
	}
	f.Original = original
	return f, nil
}

// Reset replaces the planned contents.
func (f *File) Reset(data []byte) error {
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return fmt.Errorf("%s is not UTF-8 text, so it is left alone: save it as UTF-8", f.Path)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		return fmt.Errorf("%s is not valid JSON, so it is left alone: correct line %d (%v)", f.Path, line, syntax)
	}
	if !gjson.Parse(text).IsObject() {
		return fmt.Errorf("%s is not a JSON object, so it is left alone", f.Path)
	}
	f.bom, f.text = "", text
	if marked {
		f.bom = byteOrderMark
	}
	return nil
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(path); err == nil {
			return nil, fmt.Errorf("%s is a link to %s, which does not exist", path, target)
		}
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := textfile.ReadBytes(file, maxSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return data, err
}

// Bytes is the file as it would be saved.
func (f *File) Bytes() []byte { return []byte(f.bom + f.text) }

// Get is the value under a path of keys, or with none the whole object.
func (f *File) Get(keys ...string) gjson.Result {
	value := gjson.Result{Type: gjson.JSON, Raw: strings.TrimSpace(f.text), Index: strings.IndexByte(f.text, '{')}
	for _, key := range keys {
		found := members(value, key)
		if len(found) == 0 {
			return gjson.Result{}
		}
		value = found[len(found)-1]
	}
	return value
}

// Set puts raw, which is JSON, under a path of keys. It adds objects as needed.
func (f *File) Set(raw string, keys ...string) error {
	for depth, key := range keys {
		parent := f.Get(keys[:depth]...)
		if !parent.IsObject() {
			return fmt.Errorf("%s: %q is not an object, so the file is left alone", f.Path, keys[depth-1])
		}
		switch len(members(parent, key)) {
		case 0:
			f.addMember(parent, key, depth)
		case 1:
		default:
			return fmt.Errorf("%s has %q twice, so it is left alone: remove one", f.Path, key)
		}
	}
	old := f.Get(keys...)
	f.text = f.text[:old.Index] + raw + f.text[old.Index+len(old.Raw):]
	return nil
}

func members(object gjson.Result, key string) []gjson.Result {
	var found []gjson.Result
	for name, value := range object.ForEach {
		if name.Type == gjson.String && name.Str == key {
			found = append(found, value)
		}
	}
	return found
}

// addMember appends an empty object under key, laid out like the rest of the
// file, which sjson would not do.
func (f *File) addMember(object gjson.Result, key string, depth int) {
	newline, indent := f.layout()
	name, _ := json.Marshal(key)
	member := newline + strings.Repeat(indent, depth+1) + string(name) + ": {}"

	closing := object.Index + len(object.Raw) - 1
	head := strings.TrimRight(f.text[:closing], " \t\r\n")
	if len(head) == object.Index+1 {
		f.text = head + member + newline + strings.Repeat(indent, depth) + f.text[closing:]
	} else {
		f.text = head + "," + member + f.text[len(head):]
	}
}

// layout is the line end and the indentation before the file's first key. Both
// are empty for a file on one line.
func (f *File) layout() (newline, indent string) {
	inside := f.Get().Raw[1:]
	rest := strings.TrimLeft(inside, " \t\r\n")
	if rest == "}" {
		return "\n", "  "
	}
	gap := inside[:len(inside)-len(rest)]
	end := strings.LastIndexAny(gap, "\r\n")
	if end < 0 {
		return "", ""
	}
	if strings.HasSuffix(gap[:end+1], "\r\n") {
		return "\r\n", gap[end+1:]
	}
	return gap[end : end+1], gap[end+1:]
}

// Delete removes the value under a path of keys, if there is one.
func (f *File) Delete(keys ...string) error {
	escaped := make([]string, len(keys))
	for i, key := range keys {
		escaped[i] = gjson.Escape(key)
	}
	text, err := sjson.Delete(f.text, strings.Join(escaped, "."))
	if err == nil {
		f.text = text
	}
	return err
}

// Save writes the file atomically, unless someone has changed it since Open.
func (f *File) Save() error {
	current, err := read(f.Path)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, f.Original) {
		return fmt.Errorf("%s has changed in the meantime, so it is left alone: try again", f.Path)
	}
	target := f.Path
	if current != nil {
		if target, err = filepath.EvalSymlinks(f.Path); err != nil {
			return err
		}
	}
	return renameio.WriteFile(target, f.Bytes(), 0o600) // keeps the mode of a file that exists
}
