package ledger

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

// An update adds to a merger what is new in the files under a projects directory.
type update struct {
	projects string
	merger   *merger
	status   *Status
	progress func(done, total int64)
}

func (u update) run(ctx context.Context, q Query) {
	started, known := time.Now(), u.merger.stored.directories()
	w := walk.Walk{Root: u.projects, Holds: transcript.Claude.Holds, Describe: transcript.Claude.Describe, Recall: known.recall}
	if q.onlySession() {
		w.Session = q.Session
	}
	found, problems := w.Run()
	u.status.Problems = append(u.status.Problems, problems...)
	u.read(ctx, u.jobs(found), started)
	u.merger.stored.changedDirectories = known.changes(found, w.Session == "" && len(problems) == 0)
}

// jobs puts the files that have changed into jobs.
func (u update) jobs(found []*walk.Directory) (jobs []*job) {
	for _, dir := range found {
		var j *job
		for i := range dir.Entries {
			file := &dir.Entries[i]
			if file.Stamp == (walk.Stamp{}) {
				continue
			}
			c := decodeCursorStart(file.Note)
			if c.stamp == file.Stamp && !c.unsure {
				u.noteDamage(dir, file, c.Damaged)
				continue
			}
			unread := max(file.Stamp.Size-c.Offset, 0)
			if j == nil || !j.hasRoom(unread) {
				j = &job{dir: dir}
				jobs = append(jobs, j)
			}
			j.files, j.unread = append(j.files, file), j.unread+unread
		}
	}
	return jobs
}

// read runs the jobs on every core, and takes in what they found one at a time.
func (u update) read(ctx context.Context, jobs []*job, started time.Time) {
	var done, total int64
	files := 0
	for _, j := range jobs {
		total, files = total+j.unread, files+len(j.files)
	}
	u.merger.expect(files, total)
	largestFirst(jobs)

	var adding sync.Mutex
	err := parallel.Each(len(jobs), 1, func(r *reader, i int) error {
		j := jobs[i]
		sessions, failures := r.run(ctx, u.projects, j, started)
		adding.Lock()
		defer adding.Unlock()
		for _, err := range failures {
			u.noteFailure(ctx, err)
		}
		for _, file := range j.files {
			u.noteDamage(j.dir, file, decodeCursorStart(file.Note).Damaged)
		}
		j.dir.Changed = j.dir.Changed || j.moved
		if done += j.unread; u.progress != nil {
			u.progress(done, total)
		}
		return catchDamage(func() error { u.merger.adopt(sessions); return nil })
	})
	mustHold(err == nil, "a stored session cannot be read")
}

func (u update) noteFailure(ctx context.Context, err error) {
	if errors.Is(err, ctx.Err()) {
		u.status.Incomplete = true
	} else if !errors.Is(err, fs.ErrNotExist) {
		u.status.Problems = append(u.status.Problems, err)
	}
}

func (u update) noteDamage(dir *walk.Directory, file *walk.Entry, lines int64) {
	if lines > 0 {
		u.status.Damaged[u.projects+dir.Path+file.Name] = lines
	}
}
