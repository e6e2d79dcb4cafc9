package ledger

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

const (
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

// A fileCursor is a cursor under its file's path below the projects directory.
type fileCursor struct {
	name string
	*cursor
}

// listings spare reading the directories, which is most of the time that finding nothing new takes.
type listings struct {
	transcript.Listings
	since time.Time // when all were last read
}

// update adds to b what is new in the files under projects.
func (l Ledger) update(ctx context.Context, b *book, projects string, q Query, status *Status) {
	started := time.Now()
	files, problems := findFiles(b, projects, q, started)
	status.Problems = append(status.Problems, problems...)

	name := func(f *transcript.File) string { return f.Path[len(projects):] }
	noteDamage := func(f *transcript.File, c cursor) {
		if c.Damaged > 0 {
			status.Damaged[f.Path] = c.Damaged
		}
	}
	var jobs []job
	if b.shelf == nil {
		jobs = make([]job, 0, len(files))
	}
	var done, total int64
	known := b.cursorsInOrder(!q.onlySession() && len(problems) == 0)
	for i := range files {
		file := &files[i]
		c := known.take(name(file))
		if c.stamp == file.Stamp && !c.unsure {
			noteDamage(file, c)
			continue
		}
		jobs = append(jobs, job{file: file, cursor: c, unread: max(file.Stamp.Size-c.Offset, 0)})
		total += jobs[len(jobs)-1].unread
	}
	known.finish()

	runAll(ctx, jobs, func(j *job, sessions []transcript.Session, err error) {
		b.adopt(sessions)
		switch {
		case err == nil:
		case errors.Is(err, ctx.Err()):
			status.Incomplete = true
		case !errors.Is(err, fs.ErrNotExist):
			status.Problems = append(status.Problems, err)
		}
		j.cursor.unsure = err != nil || started.Sub(time.Unix(0, j.file.Stamp.Changed)).Abs() < clockTick
		if done += j.unread; l.Progress != nil {
			l.Progress(done, total)
		}
	})
	b.cursors = make([]fileCursor, 0, len(jobs))
	for i := range jobs {
		if j := &jobs[i]; j.cursor.stamp == j.file.Stamp {
			b.cursors = append(b.cursors, fileCursor{name(j.file), &j.cursor})
			noteDamage(j.file, j.cursor)
		}
	}
}

func findFiles(b *book, projects string, q Query, now time.Time) ([]transcript.File, []error) {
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
	files, current, problems := transcript.FindAgain(projects, known.Listings)
	if !maps.Equal(current, known.Listings) {
		b.listings = &listings{current, known.since}
	}
	return files, problems
}
