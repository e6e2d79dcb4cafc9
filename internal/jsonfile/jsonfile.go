// Package jsonfile edits a JSON file that belongs to the user, keeping its
// other content, order and mode, and following a symlink to it.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/textfile"
)

const maxSize = 8 << 20

// Read is the object in a file: an empty one when the file is absent or blank.
// Its errors quote nothing from the file, which can hold secrets.
func Read(path string) ([]byte, error) {
	text, err := textfile.ReadFile(path, maxSize)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case len(bytes.TrimSpace(text)) == 0:
		return []byte("{}"), nil
	case !json.Valid(text) || !gjson.ParseBytes(text).IsObject():
		return nil, fmt.Errorf("%s is not a JSON object: look for a comment, a trailing comma or a missing bracket", path)
	}
	return text, nil
}

// Write replaces a file with text, indented. What was there is kept as path + ".bak".
func Write(path string, text []byte) error {
	var out bytes.Buffer
	if err := json.Indent(&out, bytes.TrimSpace(text), "", "  "); err != nil {
		return err
	}
	out.WriteByte('\n')

	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	case err == nil:
		if err = renameio.WriteFile(path+".bak", old, 0o600); err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, out.Bytes(), 0o600)
}
