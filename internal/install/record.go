package install

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

const recordFormat = 1

// The kinds of installed file.
const (
	kindKit        = "kit" // every install replaces it
	kindStylesheet = "stylesheet"
	kindUnit       = "unit"
)

// A record is everything that the kit has put on disk, so that uninstall can
// remove exactly that, and can tell a file that the user has edited since.
type record struct {
	Format  int                  `json:"format"`
	Version string               `json:"version"`
	BinDir  string               `json:"binDir"`
	Prefix  string               `json:"prefix"`
	Without []string             `json:"without,omitempty"` // optional parts left out
	Files   map[string]installed `json:"files"`
	Folders []string             `json:"folders,omitempty"` // made by the kit, parents first
	Copies  []string             `json:"copies,omitempty"`  // of the user's files
	Pins    []pin                `json:"pins,omitempty"`

	path string
}

type installed struct {
	Kind   string `json:"kind"`
	SHA256 string `json:"sha256"`
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// loadRecord gives an empty record when the kit is not installed.
func loadRecord(s *settings.Settings) (*record, error) {
	r := &record{Format: recordFormat, path: s.InstallRecord()}
	data, err := os.ReadFile(r.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil {
		if err := json.Unmarshal(data, r); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w\nhint: delete it, then install again", r.path, err)
		}
	}
	if r.Format != recordFormat {
		return nil, fmt.Errorf("%s has format %d, from a newer kit: use that kit's cloudcli-kit", r.path, r.Format)
	}
	if r.Files == nil {
		r.Files = map[string]installed{}
	}
	return r, nil
}

func (r *record) isInstalled() bool { return r.BinDir != "" }

func (r *record) save() error {
	if err := r.makeFolder(filepath.Dir(r.path), 0o700); err != nil {
		return err
	}
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(r.path, append(data, '\n'), 0o600)
}

// wrote reports whether data is what the kit last wrote to path.
func (r *record) wrote(path string, data []byte) bool { return r.Files[path].SHA256 == checksum(data) }

// makeFolder is os.MkdirAll that notes the folders that it makes. The mode is for dir alone.
func (r *record) makeFolder(dir string, mode fs.FileMode) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := r.makeFolder(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	if err := os.Mkdir(dir, mode); err != nil {
		return err
	}
	if !slices.Contains(r.Folders, dir) {
		r.Folders = append(r.Folders, dir)
	}
	return nil
}

// pruneFolder removes dir and then its parents, as far as they are empty and the kit made them.
func (r *record) pruneFolder(dir string) {
	for slices.Contains(r.Folders, dir) && removeIfEmpty(dir) {
		r.Folders = slices.DeleteFunc(r.Folders, func(made string) bool { return made == dir })
		dir = filepath.Dir(dir)
	}
}

// removeIfEmpty reports whether dir is gone. Unlike os.Remove, it spares a link
// that the user has put in the folder's place.
func removeIfEmpty(dir string) bool {
	err := syscall.Rmdir(dir)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}
