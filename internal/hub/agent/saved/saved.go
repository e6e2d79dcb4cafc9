// Package saved has what the readers of the CLIs' own session files share. They only ever read.
package saved

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

// A File is one that Find found.
type File struct {
	Path    string
	Changed time.Time
	Size    int64
}

// Find matches a pattern inside root, whose own path may hold glob characters. The newest comes first.
func Find(root, pattern string) []File {
	names, _ := fs.Glob(os.DirFS(root), pattern)
	for i, name := range names {
		names[i] = filepath.Join(root, name)
	}
	return Stat(names...)
}

// Stat describes those of the files that exist. The newest comes first.
func Stat(paths ...string) []File {
	var files []File
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files = append(files, File{path, info.ModTime(), info.Size()})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return b.Changed.Compare(a.Changed) })
	return files
}

// Stamp is a Probe's stamp for a session's files.
func Stamp(files []File) string {
	if len(files) == 0 {
		return ""
	}
	return fmt.Sprint(files[0].Size, "@", files[0].Changed.UnixNano())
}

// Rows yields a file's lines of JSON, but for one that is half written. A file that cannot be read has none.
func (f File) Rows() iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		file, err := os.Open(f.Path)
		if err != nil {
			return
		}
		defer file.Close()
		for line := range child.ReadLines(file) {
			if gjson.Valid(line) && !yield(gjson.Parse(line)) {
				return
			}
		}
	}
}

// JSON is the content of a small file, or nothing.
func (f File) JSON() gjson.Result {
	data, _ := os.ReadFile(f.Path)
	return gjson.ParseBytes(data)
}

// List describes the newest files whose session has a title, and is in dir if that is not "".
func List(files []File, dir string, describe func(File) agent.Saved) []agent.Saved {
	var list []agent.Saved
	for _, file := range files {
		session := describe(file)
		session.Title, session.Updated = agent.Headline(session.Title), file.Changed
		if session.Title != "" && session.Dir != "" && (dir == "" || session.Dir == dir) {
			list = append(list, session)
		}
		if len(list) == agent.MaxSaved {
			break
		}
	}
	return list
}

// RowsFrom reads a session's transcript, the first of files, from an offset.
// It returns the offset to go on from, which is before any row that is half written.
func RowsFrom(files []File, from int64, read func(row gjson.Result)) (next int64, err error) {
	if len(files) == 0 {
		return from, fs.ErrNotExist
	}
	file, err := os.Open(files[0].Path)
	if err != nil {
		return from, err
	}
	defer file.Close()
	next, err = wholeRowsEnd(file, files[0].Size)
	if err != nil {
		return from, err
	}
	for line := range child.ReadLines(io.NewSectionReader(file, from, max(0, next-from))) {
		if gjson.Valid(line) {
			read(gjson.Parse(line))
		}
	}
	return next, nil
}

func wholeRowsEnd(file *os.File, size int64) (int64, error) {
	buffer := make([]byte, 4<<10)
	for end := size; end > 0; end -= int64(len(buffer)) {
		start := max(0, end-int64(len(buffer)))
		n, err := file.ReadAt(buffer[:end-start], start)
		if err != nil {
			return 0, err
		}
		if i := bytes.LastIndexByte(buffer[:n], '\n'); i >= 0 {
			return start + int64(i) + 1, nil
		}
	}
	return 0, nil
}
