// Package saved has what the readers of the CLIs' own session files share. They only ever read.
package saved

import (
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/lines"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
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

// Transcript is the path of the first of a session's files, and a stamp of them all.
func Transcript(files []File) (path, stamp string) {
	for _, file := range files {
		path, stamp = cmp.Or(path, file.Path), fmt.Sprint(stamp, file.Size, "@", file.Changed.UnixNano(), ";")
	}
	return path, stamp
}

// Rows yields a file's lines of JSON, but for one that is half written. A file that cannot be read has none.
func (f File) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		if file, err := os.Open(f.Path); err == nil {
			defer file.Close()
			rowsBetween(file, 0, f.Size)(yield)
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

// IsWorking reports whether a process that started at a time is in the middle of a turn of this transcript.
// The last row of which tells is sure decides.
func (f File) IsWorking(started time.Time, tells func(row gjson.Result) (working, sure bool)) bool {
	for line := range lines.Backward(f.Path) {
		row := gjson.ParseBytes(line.Text)
		if working, sure := tells(row); sure {
			written := cmp.Or(row.Get("timestamp").Time(), time.UnixMilli(row.Get("time").Int()))
			return working && written.After(started)
		}
	}
	return false
}
