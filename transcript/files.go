package transcript

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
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
	f := &finder{session: id}
	f.run(projects)
	return f.files, f.problems
}

// FindAgain is [Find] in half the time: it reads only the directories that have
// changed since it returned known, which may be nil. Every file's Stamp is fresh.
func FindAgain(projects string, known Listings) (files []File, current Listings, problems []error) {
	f := &finder{known: known, current: make(Listings, len(known)), files: make([]File, 0, 2*len(known))}
	f.run(projects)
	return f.files, f.current, f.problems
}

type finder struct {
	projects, session string
	started           time.Time
	known             Listings
	claimed           []string // real paths of the trees visited
	running           sync.WaitGroup

	mu       sync.Mutex
	current  Listings
	files    []File
	links    []string // to directories
	problems []error
}

func (f *finder) run(projects string) {
	f.projects, f.started = filepath.Clean(projects), time.Now()
	// Links wait until the real directories are done, so a file is found under its own name if it has one.
	for trees := []string{f.projects}; len(trees) > 0; trees, f.links = f.links, nil {
		slices.Sort(trees)
		for _, tree := range trees {
			if f.claim(tree) {
				f.visitTree(tree)
				f.running.Wait()
			}
		}
	}
	slices.SortFunc(f.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

// claim is false for a directory inside one already visited, or around the projects directory.
func (f *finder) claim(dir string) bool {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		f.report("resolve", dir, err)
		return false
	}
	real = strings.TrimSuffix(real, "/") + "/"
	if len(f.claimed) > 0 && strings.HasPrefix(f.claimed[0], real) ||
		slices.ContainsFunc(f.claimed, func(tree string) bool { return strings.HasPrefix(real, tree) }) {
		return false
	}
	f.claimed = append(f.claimed, real)
	return true
}

// A tree is an open directory. The kernel finds a path from there much sooner than from the root.
type tree struct {
	fd   int
	path string
}

func (t tree) relative(path string) string {
	if path == t.path {
		return "."
	}
	return path[len(t.path)+1:]
}

func (t tree) stat(path string) (stamp Stamp, kind uint32, err error) {
	var stat unix.Stat_t
	err = retry(func() error { return unix.Fstatat(t.fd, t.relative(path), &stat, 0) })
	return Stamp{Size: stat.Size, Inode: stat.Ino, Changed: stat.Ctim.Nano()}, uint32(stat.Mode) & unix.S_IFMT, err
}

func openDirectory(from int, path string) (fd int, err error) {
	err = retry(func() error {
		fd, err = unix.Openat(from, path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	return fd, err
}

// retry does what package os does: on a network file system, the runtime's own signals interrupt calls.
func retry(call func() error) error {
	for {
		if err := call(); err != unix.EINTR {
			return err
		}
	}
}

// openTrees keeps a machine with thousands of projects within its limit of open files.
var openTrees = make(chan struct{}, 8)

func (f *finder) visitTree(dir string) {
	openTrees <- struct{}{}
	defer func() { <-openTrees }()
	fd, err := openDirectory(unix.AT_FDCWD, dir)
	if err != nil {
		f.report("open", dir, err)
		return
	}
	defer unix.Close(fd)
	f.visit(tree{fd, dir}, dir)
}

func (f *finder) visit(t tree, dir string) {
	for name := range strings.SplitSeq(f.list(t, dir), nameEnd) {
		name, isDir := strings.CutSuffix(name, "/")
		if name == "" {
			continue
		}
		file := f.describe(dir + "/" + name)
		switch {
		case f.session != "" && file.Folder != "" && file.Session != f.session:
		case isDir && dir == f.projects:
			folder := file.Path
			f.running.Go(func() { f.visitTree(folder) })
		case isDir:
			f.visit(t, file.Path)
		default:
			f.take(t, file)
		}
	}
}

func (f *finder) take(t tree, file File) {
	stamp, kind, err := t.stat(file.Path)
	if err != nil {
		f.report("stat", file.Path, err)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if kind == unix.S_IFDIR {
		f.links = append(f.links, file.Path)
	} else if kind == unix.S_IFREG && isTranscript(file.Path) && (f.session == "" || file.Session == f.session) {
		file.Stamp = stamp
		f.files = append(f.files, file)
	}
}

func isTranscript(name string) bool {
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.record")
}

// describe reads a path as projects/FOLDER/SESSION.jsonl or projects/FOLDER/SESSION/...
func (f *finder) describe(path string) File {
	folder, rest, inFolder := strings.Cut(path[len(f.projects)+1:], "/")
	if !inFolder {
		folder, rest = "", folder
	}
	session, _, nested := strings.Cut(rest, "/")
	return File{Path: path, Folder: folder, Session: strings.TrimSuffix(session, ".jsonl"), Main: !nested}
}

// report passes over what has just been deleted, and links that lead nowhere.
func (f *finder) report(action, path string, err error) {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ELOOP) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.problems = append(f.problems, &fs.PathError{Op: action, Path: path, Err: err})
}
