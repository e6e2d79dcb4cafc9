package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
func Find(projects string) (files []File, problems []error) {
	return FindSession(projects, "")
}

// FindSession is [Find] for the files of one session, without visiting the others.
func FindSession(projects, id string) (files []File, problems []error) {
	f := &finder{projects: filepath.Clean(projects), session: id}
	// Links wait until the real directories are done, so a file is found under its own name if it has one.
	for trees := []string{f.projects}; len(trees) > 0; trees, f.links = f.links, nil {
		slices.Sort(trees)
		for _, tree := range trees {
			if f.claim(tree) {
				f.list(tree)
				f.running.Wait()
			}
		}
	}
	slices.SortFunc(f.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return f.files, f.problems
}

type finder struct {
	projects, session string
	claimed           []string // real paths of the trees listed
	running           sync.WaitGroup

	mu       sync.Mutex
	files    []File
	links    []string // to directories
	problems []error
}

// claim is false for a directory inside one already listed, or around one.
func (f *finder) claim(dir string) bool {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		f.report(err)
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

func (f *finder) list(dir string) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		f.report(&fs.PathError{Op: "open", Path: dir, Err: err})
		return
	}
	// os.Open would also try to register each directory for polling, which doubles the system calls.
	opened := os.NewFile(uintptr(fd), dir)
	entries, err := opened.ReadDir(-1)
	f.report(err)
	var files []File
	var dirs, links []string
	for _, entry := range entries {
		name := entry.Name()
		isTranscript := strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.record")
		if !isTranscript && entry.Type()&(fs.ModeDir|fs.ModeSymlink) == 0 {
			continue
		}
		file := f.describe(dir + "/" + name)
		if f.session != "" && file.Folder != "" && file.Session != f.session {
			continue
		}
		if entry.IsDir() {
			dirs = append(dirs, file.Path)
			continue
		}
		var stat unix.Stat_t
		switch err := unix.Fstatat(fd, name, &stat, 0); {
		case err != nil:
			f.report(&fs.PathError{Op: "stat", Path: file.Path, Err: err})
		case stat.Mode&unix.S_IFMT == unix.S_IFDIR:
			links = append(links, file.Path)
		case stat.Mode&unix.S_IFMT == unix.S_IFREG && isTranscript:
			file.Stamp = Stamp{Size: stat.Size, Inode: stat.Ino, Changed: stat.Ctim.Nano()}
			files = append(files, file)
		}
	}
	opened.Close()

	f.mu.Lock()
	f.files, f.links = append(f.files, files...), append(f.links, links...)
	f.mu.Unlock()
	for _, sub := range dirs {
		if dir == f.projects {
			f.running.Go(func() { f.list(sub) })
		} else {
			f.list(sub)
		}
	}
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
func (f *finder) report(err error) {
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ELOOP) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.problems = append(f.problems, err)
}
