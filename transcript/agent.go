package transcript

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

// An Agent is a program that logs its calls: where its logs are, and how their rows become calls.
// [Claude] is one, and package agents has the others.
type Agent struct {
	Name  string // as on the command line and in [Session.Agent]
	Title string // as its makers write it
	// Unrecorded says what it makes billed calls for that its logs lack, if it does so in ordinary use.
	Unrecorded string

	// Roots are the folders that hold its logs. They need not exist.
	Roots func(Environment) []Root
	// Holds is whether a file is a log, or a folder can lead to one. Dir is below the root, with a slash at each end.
	Holds func(dir, name string, isDir bool) bool
	// Companion, if set, is the suffix of a file beside each log that holds a part of it. A log's Stamp covers both.
	Companion string
	// Describe, if set, gives what a path tells about a log. See [File].
	Describe func(dir, name string) (folder, session string, main bool)
	// NewReader is called once for each goroutine.
	NewReader func() Reader
}

// An Environment is a user's settings.
type Environment interface {
	Get(variable string) string
	Home() string
	// Expand makes a path as the user typed it absolute.
	Expand(path string) string
}

// A Root is a folder with an agent's logs.
type Root struct {
	Path string
	// Variable is the agent's own setting that chose the folder. It is empty for a default one.
	Variable string
}

// A Reader finds the billed calls in logs. It may reuse its memory from file to file, but not that of its results.
type Reader interface {
	// Scan reads file from a position to its end. It returns what it found for each session that
	// the rows name, with each call once, and the position to continue from. A call that was
	// returned before may come again, to be joined by [Call.Merge].
	//
	// If reading fails or ctx ends, the results hold all up to that point.
	Scan(ctx context.Context, file File, content io.ReaderAt, from Position) ([]Session, Position, error)
}

// A Position is where a scan of a file stopped. The zero value is the start.
//
// A position holds as long as the bytes before Offset stay as they were. So one whose Offset is 0
// always holds: that is for a log which is not appended to, whose reader checks State itself.
type Position struct {
	Offset  int64  // just after the last complete line
	Damaged int64  // lines so far that could have held a call and could not be read
	State   string // what else the next scan has to know; any bytes, which only the reader understands
}

// File is the log called name in dir, which is below root and has a slash at each end.
func (a *Agent) File(root, dir, name string, stamp Stamp) File {
	file := File{Path: root + dir + name, Stamp: stamp}
	if a.Describe != nil {
		file.Folder, file.Session, file.Main = a.Describe(dir, name)
	}
	return file
}

// Find lists the logs in a root, sorted by path. It follows symbolic links, but not into a loop.
// What cannot be read is left out and returned among the problems; a root that does not exist is just empty.
func (a *Agent) Find(root string) (files []File, problems []error) { return a.find(root, "") }

func (a *Agent) find(root, session string) (files []File, problems []error) {
	root = filepath.Clean(root)
	found, problems := walk.Walk{Root: root, Holds: a.Holds, Companion: a.Companion, Describe: a.Describe, Session: session}.Run()
	for _, dir := range found {
		for _, e := range dir.Entries {
			if e.Stamp != (walk.Stamp{}) {
				files = append(files, a.File(root, dir.Path, e.Name, Stamp(e.Stamp)))
			}
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, problems
}

// CallID makes a [Call]'s ID from the agent's name and whatever every copy of the call has in common.
func CallID(agent string, parts ...string) uint64 {
	text := append(make([]byte, 0, 256), agent...)
	for _, part := range parts {
		text = append(append(text, 0), part...)
	}
	sum := sha256.Sum256(text)
	return binary.BigEndian.Uint64(sum[:])
}
