package ledger

import (
	"cmp"
	"context"
	"hash/crc32"
	"io/fs"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

const (
	// sampleSize is how much of each end of the part already read must be unchanged for a file to count as appended to.
	sampleSize = 1 << 10
	// clockTick bounds the steps in which file times advance. A second write within one can leave the stamp as it was.
	clockTick = 20 * time.Millisecond
	// A job is about a millisecond's work, unless one file is more.
	jobFiles, jobBytes = 128, 2 << 20
)

// A cursor is how far a file has been read. It is kept in the Note of the file's entry.
type cursor struct {
	stamp walk.Stamp
	transcript.Position
	sample uint32
	unsure bool // look again even if the stamp is the same
}

// A job is some files of one directory that have changed. Running it moves their cursors.
type job struct {
	dir    *walk.Directory
	files  []*walk.Entry
	unread int64
	moved  bool // a cursor
}

func (j *job) hasRoom(unread int64) bool {
	return len(j.files) < jobFiles && j.unread+unread < jobBytes
}

// largestFirst lets the cores finish together.
func largestFirst(jobs []*job) {
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(b.unread, a.unread) })
}

// A reader is the memory that one core reuses from job to job.
type reader struct {
	scanner  transcript.Scanner
	content  content
	encoder  encoder
	sessions []transcript.Session
	sampled  [sampleSize]byte
}

// run returns sessions that are good until the next run. The files' stamps were taken after started.
func (r *reader) run(ctx context.Context, projects string, j *job, started time.Time) (_ []transcript.Session, failures []error) {
	if err := ctx.Err(); err != nil {
		return nil, []error{err}
	}
	dir, err := walk.Open(projects + j.dir.Path)
	if err != nil {
		return nil, []error{&fs.PathError{Op: "open", Path: projects + j.dir.Path, Err: err}}
	}
	defer dir.Close()
	r.sessions = r.sessions[:0]
	for _, file := range j.files {
		if err = r.content.open(dir, file); err == nil {
			c := decodeCursor(file.Note)
			err = r.scan(ctx, j.dir, file, &c)
			r.content.close()
			c.unsure = err != nil || started.Sub(time.Unix(0, file.Stamp.Changed)).Abs() < clockTick
			file.Note, j.moved = r.encoder.cursor(&c), true
		}
		if err != nil {
			failures = append(failures, &fs.PathError{Op: "read", Path: projects + j.dir.Path + file.Name, Err: err})
		}
	}
	return r.sessions, failures
}

func (r *reader) scan(ctx context.Context, dir *walk.Directory, entry *walk.Entry, c *cursor) error {
	// Reading a line again changes nothing, so any doubt means starting over.
	grown := entry.Stamp == c.stamp || entry.Stamp.Inode == c.stamp.Inode && entry.Stamp.Size > c.stamp.Size
	if !grown || c.sample != r.sample(c.Offset) {
		c.Position = transcript.Position{}
	}
	var file transcript.File
	file.Folder, file.Session, file.Main = transcript.Claude.Describe(dir.Path, entry.Name)
	sessions, end, err := r.scanner.Scan(ctx, file, &r.content, c.Position)
	r.sessions = append(r.sessions, sessions...)
	c.stamp, c.Position, c.sample = entry.Stamp, end, r.sample(end.Offset)
	return err
}

// sample is a checksum of the first and the last bytes before offset.
func (r *reader) sample(offset int64) (sum uint32) {
	bytes := r.sampled[:min(offset, sampleSize)]
	for _, at := range []int64{0, offset - int64(len(bytes))} {
		n, _ := r.content.ReadAt(bytes, at) // a short read gives another sum, which is the answer
		sum = crc32.Update(sum, castagnoli(), bytes[:n])
	}
	return sum
}
