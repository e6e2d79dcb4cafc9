package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// nameSeparators may follow a repository's path in the path of one of its worktrees.
const nameSeparators = "/.-_"

// A site is what the file system says about one path.
type site struct {
	path string // absolute, with symlinks resolved as far as it exists
	gone bool
	ask  string // the folder to ask git about; empty if there is none
}

func locate(ctx context.Context, path string) site {
	absolute, err := filepath.Abs(path)
	if err != nil || path == "" {
		return site{}
	}
	s := site{path: resolve(absolute)}
	info, err := os.Stat(s.path)
	switch {
	case isGone(err):
		s.gone, s.ask = true, namesake(s.path)
	case err != nil:
		// It may exist, so its name must not place it.
	case info.IsDir():
		s.ask = enclosingTop(ctx, s.path)
	default:
		s.ask = enclosingTop(ctx, filepath.Dir(s.path))
	}
	return s
}

// enclosingTop leaves the search from a subfolder to git, which knows its ceilings and mount points.
func enclosingTop(ctx context.Context, dir string) string {
	if exists(dir + "/.git") {
		return dir
	}
	for above := dir; !mayBeRepository(above); above = filepath.Dir(above) {
		if above == "/" {
			return ""
		}
	}
	if top := topLevel(ctx, dir); top != "" {
		return top
	}
	return dir
}

// namesake is the longest path that gone extends and that looks like a repository.
func namesake(gone string) string {
	for end := len(gone) - 1; end > 0; end-- {
		if endsName(gone, end) && mayBeRepository(gone[:end]) {
			return resolve(gone[:end])
		}
	}
	return ""
}

func endsName(path string, end int) bool {
	return path[end-1] != '/' && strings.IndexByte(nameSeparators, path[end]) >= 0
}

func mayBeRepository(dir string) bool {
	return exists(dir+"/.git") || exists(dir+"/HEAD")
}

// resolve follows the symlinks in as much of an absolute path as exists.
func resolve(path string) string {
	for existing := path; existing != "/" && existing != "."; existing = filepath.Dir(existing) {
		if resolved, err := filepath.EvalSymlinks(existing); err == nil {
			return filepath.Join(resolved, path[len(existing):])
		}
	}
	return path
}

// below is path relative to dir, or "" unless it lies inside.
func below(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, dir+"/"); ok && dir != "" {
		return rest
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
