// Package walk finds an agent's logs in a folder, with one system
// call for each where it remembers the directory from the walk before.
package walk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
)

// A core's share of a large directory is a fraction of a millisecond's work, as one project often has most of the logs.
const statsAtOnce, directoriesAtOnce = 128, 16

// A Walk says where to look.
type Walk struct {
	Root string // a clean path
	// Holds, Companion and Describe are those of a transcript.Agent.
	Holds     func(dir, name string, isDir bool) bool
	Companion string
	Describe  func(dir, name string) (folder, session string, main bool)
	Session   string // if set, and Describe is too, no other session's files are looked at
	// Recall, if set, gives what an earlier walk found at a path, or the zero value. It runs on several goroutines.
	Recall func(path string) Directory
}

// A Directory is the part of a directory's content that can lead to a transcript. Fields tagged "-" need not be recalled.
type Directory struct {
	Path string `json:"-"` // below the root, with a slash at each end
	// Stamp is the directory's at the time it was Listed, which is zero if it has to be listed again.
	Stamp   Stamp
	Listed  time.Time
	Entries []Entry
	Changed bool `json:"-"` // it may differ from the one recalled
}

// An Entry is a transcript, a link or a directory.
type Entry struct {
	Name  string
	IsDir bool
	Stamp Stamp `json:"-"` // as it is now; zero for all but the transcripts that were asked for
}

// A Stamp differs whenever a file's content may.
type Stamp struct {
	Size    int64
	Inode   uint64
	Changed int64 // the ctime in nanoseconds
}

// Run follows symbolic links, but not into a loop. What cannot be read is left out
// and returned among the problems; a directory that does not exist is just empty.
func (w Walk) Run() (found []*Directory, problems []error) {
	r := &run{Walk: w, started: time.Now()}
	// Links wait until the real directories are done, so a file is found under its own name if it has one.
	for trees := []string{"/"}; len(trees) > 0; trees, r.links = r.links, nil {
		slices.Sort(trees)
		for _, path := range trees {
			if r.claim(path) {
				r.visitTree(path)
			}
		}
	}
	return r.found, r.problems
}

type run struct {
	Walk
	started time.Time
	claimed []string // real paths of the trees visited

	mu       sync.Mutex
	found    []*Directory
	links    []string // to directories
	problems []error
}

// claim is false for a directory inside one already visited, or around the root.
func (r *run) claim(path string) bool {
	real, err := filepath.EvalSymlinks(r.Root + path)
	if err != nil {
		r.report("resolve", path, err)
		return false
	}
	real = strings.TrimSuffix(real, "/") + "/"
	if len(r.claimed) > 0 && strings.HasPrefix(r.claimed[0], real) ||
		slices.ContainsFunc(r.claimed, func(tree string) bool { return strings.HasPrefix(real, tree) }) {
		return false
	}
	r.claimed = append(r.claimed, real)
	return true
}

func (r *run) visitTree(path string) {
	tree, err := Open(r.Root + path)
	if err != nil {
		r.report("open", path, err)
		return
	}
	defer tree.Close()
	r.visit(tree, path, "")
}

// visit takes the directory at path, which is at within below tree.
func (r *run) visit(tree Handle, path, within string) {
	d, ok := r.list(tree, path, within)
	if !ok {
		return
	}
	parallel.Do(len(d.Entries), statsAtOnce, func(i int) {
		if e := &d.Entries[i]; !e.IsDir && r.wants(d, e) {
			r.stamp(tree, within, d, e)
		}
	})
	r.mu.Lock()
	r.found = append(r.found, d)
	r.mu.Unlock()

	var inner []string
	for i := range d.Entries {
		if e := &d.Entries[i]; e.IsDir && r.wants(d, e) {
			inner = append(inner, e.Name+"/")
		}
	}
	if path == "/" {
		parallel.Do(len(inner), 1, func(i int) { r.visitTree(path + inner[i]) })
	} else {
		parallel.Do(len(inner), directoriesAtOnce, func(i int) { r.visit(tree, path+inner[i], within+inner[i]) })
	}
}

// wants is true for every project's folder, as any may hold the session.
func (r *run) wants(d *Directory, e *Entry) bool {
	if r.Session == "" || r.Describe == nil || d.Path == "/" && !r.Holds(d.Path, e.Name, false) {
		return true
	}
	_, session, _ := r.Describe(d.Path, e.Name)
	return session == r.Session
}

func (r *run) stamp(tree Handle, within string, d *Directory, e *Entry) {
	switch stamp, kind, err := tree.stat(within + e.Name); {
	case err != nil:
		r.report("stat", d.Path+e.Name, err)
	case kind == unix.S_IFREG && r.Holds(d.Path, e.Name, false):
		if r.Companion != "" {
			// An empty one holds nothing, and a reader may be what made it.
			if beside, _, err := tree.stat(within + e.Name + r.Companion); err == nil && beside.Size > 0 {
				stamp.Size, stamp.Changed = stamp.Size+beside.Size, max(stamp.Changed, beside.Changed)
			}
		}
		e.Stamp = stamp
	case kind == unix.S_IFDIR && r.Holds(d.Path, e.Name, true):
		r.mu.Lock()
		defer r.mu.Unlock()
		r.links = append(r.links, d.Path+e.Name+"/")
	}
}

// report passes over what has just been deleted, and links that lead nowhere.
func (r *run) report(action, path string, err error) {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ELOOP) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.problems = append(r.problems, &fs.PathError{Op: action, Path: filepath.Join(r.Root, path), Err: err})
}
