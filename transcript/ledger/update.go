package ledger

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

const (
	// sampleSize is how much of each end of the part already read must be unchanged for a file to count as appended to.
	sampleSize = 1 << 10
	// clockTick bounds the steps in which file times advance. A second write within one can leave the stamp as it was.
	clockTick = 20 * time.Millisecond
	// listingsLife bounds the harm from a file system that does not mark a directory as changed.
	listingsLife = time.Hour
)

// A cursor is how far a file has been read.
type cursor struct {
	stamp transcript.Stamp
	transcript.Position
	sample uint32
	unsure bool // look again even if the stamp is the same
}

// listings spare reading the directories, which is most of the time that finding nothing new takes.
type listings struct {
	transcript.Listings
	since time.Time // when all were last read
}

// A job is a file that has changed, and then what reading it gave.
type job struct {
	file     transcript.File
	cursor   cursor
	unread   int64
	sessions []transcript.Session
	err      error
}

// update adds to b what is new in the files under projects.
func (l Ledger) update(ctx context.Context, b *book, projects string, q Query, snapshot *Snapshot) {
	started := time.Now()
	files, problems := findFiles(b, projects, q, started)
	snapshot.Problems = append(snapshot.Problems, problems...)

	name := func(f transcript.File) string { return f.Path[len(projects):] }
	noteDamage := func(f transcript.File, c cursor) {
		if c.Damaged > 0 {
			snapshot.Damaged[f.Path] = c.Damaged
		}
	}
	var jobs []*job
	var done, total int64
	known := b.cursorsInOrder(!q.onlySession() && len(problems) == 0)
	for _, file := range files {
		c := known.take(name(file))
		if c.stamp == file.Stamp && !c.unsure {
			noteDamage(file, c)
			continue
		}
		jobs = append(jobs, &job{file: file, cursor: c, unread: max(file.Stamp.Size-c.Offset, 0)})
		total += jobs[len(jobs)-1].unread
	}
	known.finish()

	for j := range runAll(ctx, jobs) {
		b.add(j.sessions)
		j.sessions = nil
		switch {
		case j.err == nil:
		case errors.Is(j.err, ctx.Err()):
			snapshot.Incomplete = true
		case !errors.Is(j.err, fs.ErrNotExist):
			snapshot.Problems = append(snapshot.Problems, j.err)
		}
		if j.cursor.stamp == j.file.Stamp {
			j.cursor.unsure = j.err != nil || started.Sub(time.Unix(0, j.file.Stamp.Changed)).Abs() < clockTick
			b.cursors[name(j.file)] = j.cursor
			noteDamage(j.file, j.cursor)
		}
		if done += j.unread; l.Progress != nil {
			l.Progress(done, total)
		}
	}
}

// findFiles loads the sessions meanwhile, as they are needed next.
func findFiles(b *book, projects string, q Query, now time.Time) (files []transcript.File, problems []error) {
	if q.onlySession() {
		return transcript.FindSession(projects, q.Session)
	}
	var known listings
	if b.shelf != nil {
		known = b.shelf.listings()
	}
	if now.Sub(known.since).Abs() > listingsLife {
		known = listings{since: now}
	}
	var current transcript.Listings
	var finding sync.WaitGroup
	finding.Go(func() { files, current, problems = transcript.FindAgain(projects, known.Listings) })
	b.load(q)
	finding.Wait()
	if !maps.Equal(current, known.Listings) {
		b.listings = &listings{current, known.since}
	}
	return files, problems
}

// runAll reads on every core, largest first so that they finish together.
func runAll(ctx context.Context, jobs []*job) <-chan *job {
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(b.unread, a.unread) })
	finished := make(chan *job, len(jobs))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() {
			var scanner transcript.Scanner
			for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
				jobs[i].err = jobs[i].run(ctx, &scanner)
				finished <- jobs[i]
			}
		})
	}
	go func() {
		workers.Wait()
		close(finished)
	}()
	return finished
}

func (j *job) run(ctx context.Context, scanner *transcript.Scanner) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// The flag means nothing to a regular file, and saves package os four system calls.
	content, err := os.OpenFile(j.file.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer content.Close()

	// Reading a line again changes nothing, so any doubt means starting over.
	c, stamp := &j.cursor, j.file.Stamp
	grown := stamp == c.stamp || stamp.Inode == c.stamp.Inode && stamp.Size > c.stamp.Size
	if !grown || c.sample != sample(content, c.Offset) {
		c.Position = transcript.Position{}
	}
	j.sessions, c.Position, err = scanner.Scan(ctx, j.file, content, c.Position)
	c.stamp, c.sample = stamp, sample(content, c.Offset)
	return err
}

// sample is a checksum of the first and the last bytes before offset.
func sample(content io.ReaderAt, offset int64) (sum uint32) {
	if offset == 0 {
		return 0
	}
	bytes := make([]byte, min(offset, sampleSize))
	for _, at := range slices.Compact([]int64{0, offset - int64(len(bytes))}) {
		n, _ := content.ReadAt(bytes, at) // a short read gives another sum, which is the answer
		sum = crc32.Update(sum, crc32.IEEETable, bytes[:n])
	}
	return sum
}
