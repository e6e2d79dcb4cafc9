// Package textfile reads text that a person saved or typed, and writes files that only they may read.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge marks input past the caller's limit.
var ErrTooLarge = errors.New("too large")

// ReadBytes returns r as it is, for input that is edited in place. More than limit bytes is an error.
func ReadBytes(r io.Reader, limit int) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > int64(limit) {
			return nil, tooLarge(limit)
		}
	}
	raw, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(raw) > limit {
		return nil, tooLarge(limit)
	}
	return raw, err
}

func tooLarge(limit int) error {
	if limit >= 1<<20 {
		return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	return fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)
}

// Read is [ReadBytes] as UTF-8, with Unix line ends and no byte-order mark.
func Read(r io.Reader, limit int) ([]byte, error) {
	raw, err := ReadBytes(r, limit)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, err
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), nil
}

// ReadFile is Read for a named file. Its errors name the file.
func ReadFile(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := Read(f, limit)
	if errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return text, err
}
