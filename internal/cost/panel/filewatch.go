package panel

import (
	"os"
	"time"
)

// A fileWatch notices changes by size and time, which costs less than any way of being told.
type fileWatch struct {
	path     string
	size     int64
	modified time.Time
}

// changed reports whether the file at path differs from the last one asked about.
func (w *fileWatch) changed(path string) bool {
	now := fileWatch{path: path}
	if info, err := os.Stat(path); err == nil {
		now.size, now.modified = info.Size(), info.ModTime()
	}
	before := *w
	*w = now
	return now != before
}
