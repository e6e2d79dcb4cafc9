package store

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var unsafeInName = regexp.MustCompile(`[^\pL\pN._-]+`)

// Uploads is the folder of a session's attachments, which is outside its repository.
func (s *Store) Uploads(id string) string { return s.path(id, "uploads") }

// Upload saves an attachment, and returns its name in the folder: a random
// prefix, a dash, and as much of name as is safe in a prompt and a shell.
func (s *Store) Upload(id, name string, content io.Reader) (string, error) {
	const longest = 120 // bytes, from the end so that the extension stays
	name = unsafeInName.ReplaceAllString(filepath.Base(name), "_")
	name = strings.ToLower(rand.Text()[:8]) + "-" + strings.ToValidUTF8(name[max(0, len(name)-longest):], "")
	path := filepath.Join(s.Uploads(id), name)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		os.Remove(path)
		return "", err
	}
	return name, nil
}

// OpenUpload opens an attachment, and nothing outside the folder.
func (s *Store) OpenUpload(id, name string) (*os.File, error) {
	return os.OpenInRoot(s.Uploads(id), name)
}
