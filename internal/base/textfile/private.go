package textfile

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// WritePrivate replaces a file at once, and makes it and its new folders the user's alone.
// renameio.WriteFile would keep the mode of a file that others can read.
func WritePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer file.Cleanup()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
