package walk

import (
	"cmp"
	"io/fs"
	"time"
)

const (
	// settleTime exceeds the coarsest step of any file system's clock. A directory
	// changed more recently could change again and keep its stamp.
	settleTime = 3 * time.Second
	// listingLife bounds the harm from a file system that does not mark a directory as changed.
	listingLife = time.Hour
)

// list gives the entries at path, from memory if the directory has not changed.
func (r *run) list(tree Handle, path, within string) (d *Directory, ok bool) {
	within = cmp.Or(within, ".")
	stamp, _, err := tree.stat(within)
	if err != nil {
		r.report("stat", path, err)
		return nil, false
	}
	var known Directory
	if r.Recall != nil {
		known = r.Recall(path)
	}
	if known.Stamp == stamp && r.started.Sub(known.Listed).Abs() < listingLife {
		known.Path = path
		return &known, true
	}

	listed, err := tree.readDir(within)
	if err != nil {
		r.report("list", path, err)
	}
	d = &Directory{Path: path, Stamp: stamp, Entries: r.entriesOf(path, listed), Changed: true}
	if err == nil && r.started.Sub(time.Unix(0, stamp.Changed)) > settleTime {
		d.Listed = r.started
	}
	return d, err == nil || len(listed) > 0
}

func (r *run) entriesOf(path string, listed []fs.DirEntry) []Entry {
	entries := make([]Entry, 0, len(listed))
	for _, e := range listed {
		if name := e.Name(); r.Holds(path, name, e.IsDir()) || e.Type()&fs.ModeSymlink != 0 {
			entries = append(entries, Entry{Name: name, IsDir: e.IsDir()})
		}
	}
	return entries
}
