package transcript

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// settleTime exceeds the coarsest step of any file system's clock. A directory
// changed more recently could change again and keep its stamp.
const settleTime = 3 * time.Second

const nameEnd = "\x00"

// Listings are what [FindAgain] remembers, by each directory's path below the projects directory.
type Listings map[string]Listing

// A Listing is what a directory held when it had this Stamp.
type Listing struct {
	Stamp Stamp
	// Names are its transcripts, links and directories. Each is followed by a NUL, a directory by a slash first.
	Names string
}

// list gives the names in dir, from memory if it has not changed.
func (f *finder) list(t tree, dir string) string {
	if f.current == nil {
		names, _ := f.readNames(t, dir)
		return names
	}
	stamp, _, err := t.stat(dir)
	if err != nil {
		f.report("stat", dir, err)
		return ""
	}
	key := dir[len(f.projects):]
	listing, reliable := f.known[key]
	if !reliable || listing.Stamp != stamp {
		listing.Stamp = stamp
		listing.Names, reliable = f.readNames(t, dir)
		reliable = reliable && f.started.Sub(time.Unix(0, stamp.Changed)) > settleTime
	}
	if reliable {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.current[key] = listing
	}
	return listing.Names
}

func (f *finder) readNames(t tree, dir string) (names string, complete bool) {
	fd, err := openDirectory(t.fd, t.relative(dir))
	if err != nil {
		f.report("open", dir, err)
		return "", false
	}
	opened := os.NewFile(uintptr(fd), dir)
	defer opened.Close()
	entries, err := opened.ReadDir(-1)
	if err != nil {
		f.report("list", dir, err)
	}
	var kept []string
	for _, entry := range entries {
		if entry.IsDir() {
			kept = append(kept, entry.Name()+"/"+nameEnd)
		} else if isTranscript(entry.Name()) || entry.Type()&fs.ModeSymlink != 0 {
			kept = append(kept, entry.Name()+nameEnd)
		}
	}
	slices.Sort(kept) // once, so that sorting the files is quick each time
	return strings.Join(kept, ""), err == nil
}
