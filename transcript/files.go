package transcript

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

// A File is a transcript on disk.
type File struct {
	Path    string
	Folder  string // the project's, under projects/
	Session string // as the path tells it
	Main    bool   // the conversation itself, not a subagent's or a record of other calls
	Stamp   Stamp
}

// A Stamp differs whenever a file's content may.
type Stamp struct {
	Size    int64
	Inode   uint64
	Changed int64 // the ctime in nanoseconds, which unlike the mtime cannot be set back
}

// Find lists the transcripts in a projects directory, at any depth, sorted by path.
// It follows symbolic links, but not into a loop. What cannot be read is left out
// and returned among the problems; a directory that does not exist is just empty.
func Find(projects string) (files []File, problems []error) { return FindSession(projects, "") }

// FindSession is [Find] for the files of one session, without visiting the others.
func FindSession(projects, id string) (files []File, problems []error) {
	projects = filepath.Clean(projects)
	found, problems := walk.Walk{Projects: projects, Session: id}.Run()
	for _, dir := range found {
		for i := range dir.Entries {
			if e := &dir.Entries[i]; e.Stamp != (walk.Stamp{}) {
				file := File{Path: projects + dir.Path + e.Name, Stamp: Stamp(e.Stamp)}
				file.Folder, file.Session, file.Main = dir.Describe(e)
				files = append(files, file)
			}
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, problems
}
