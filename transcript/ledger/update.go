package ledger

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/codec"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/table"
)

const (
	// sampleSize is how much of each end of the part already read must be unchanged for a file to count as appended to.
	sampleSize = 1 << 10
	// clockTick bounds the steps in which file times advance. A second write within one can leave the stamp as it was.
	clockTick = 20 * time.Millisecond
	// A job is about a millisecond's work, unless one file is more.
	jobFiles, jobBytes = 128, 2 << 20
)

// A cursor is how far a log has been read.
type cursor struct {
	Stamp walk.Stamp
	transcript.Position
	Sample int64
	Unsure bool // look again even if the stamp is the same
}

// A job is some logs of one directory that may have changed.
type job struct {
	origin
	dir    string // below the origin's folder
	files  []jobFile
	unread int64

	found []finding
	rows  []table.Row
}

type jobFile struct {
	*walk.Entry
	key uint64
}

// readLogs gives what is new in the logs, and the rows that note how far they have been read.
func (s *store) readLogs(ctx context.Context, x *index, q Query) (found []finding, rows [][]table.Row) {
	x.flush()
	started := time.Now()
	var jobs []*job
	for _, folder := range s.followed {
		root := hash(folder.Folder)
		w := walk.Walk{Root: folder.Folder, Holds: s.agent.Holds, Companion: s.agent.Companion, Describe: s.agent.Describe,
			Recall: func(path string) (dir walk.Directory) {
				load(x, directoryCodec, new(codec.Memory), keyOf(directoryRow, hashOn(root, path)), &dir)
				return dir
			}}
		if q.onlySession() {
			w.Session = q.Session
		}
		dirs, problems := w.Run()
		s.status.Problems = append(s.status.Problems, problems...)

		listings, jobsOf := make([]table.Row, len(dirs)), make([][]*job, len(dirs))
		_ = parallel.Each(len(dirs), max(len(dirs)/16, 1), func(e *encoder, i int) error {
			path := hashOn(root, dirs[i].Path)
			if jobsOf[i] = x.jobs(folder, dirs[i], path); dirs[i].Changed && !dirs[i].Listed.IsZero() {
				listings[i] = table.Row{Key: keyOf(directoryRow, path), Value: encode(e, directoryCodec, dirs[i])}
			}
			return nil
		})
		jobs = append(jobs, slices.Concat(jobsOf...)...)
		rows = append(rows, slices.DeleteFunc(listings, func(row table.Row) bool { return row.Value == nil }))
	}

	s.run(ctx, x, jobs, started)
	findings := make([][]finding, len(jobs))
	for i, j := range jobs {
		findings[i], rows = j.found, append(rows, j.rows)
	}
	return slices.Concat(findings...), rows
}

func stampTag(stamp walk.Stamp) uint64 {
	return stir(stir(stir(uint64(stamp.Size))^stamp.Inode)^uint64(stamp.Changed)) | 1
}

// jobs takes the hash of the directory's path.
func (x *index) jobs(folder origin, dir *walk.Directory, path uint64) (jobs []*job) {
	var j *job
	for i := range dir.Entries {
		file := &dir.Entries[i]
		if file.Stamp == (walk.Stamp{}) {
			continue
		}
		key := keyOf(fileRow, hashOn(path, file.Name))
		row, known := x.Get(key)
		if row.Tag == stampTag(file.Stamp) {
			continue
		}
		unread := file.Stamp.Size
		if known {
			var c cursor
			load(x, cursorCodec, new(codec.Memory), key, &c)
			unread = max(unread-c.Offset, 0)
		}
		if j == nil || len(j.files) == jobFiles || j.unread+unread > jobBytes {
			j = &job{origin: folder, dir: dir.Path}
			jobs = append(jobs, j)
		}
		j.files, j.unread = append(j.files, jobFile{file, key}), j.unread+unread
	}
	return jobs
}

// run takes the largest jobs first, which lets the cores finish together. The files' stamps were taken after started.
func (s *store) run(ctx context.Context, x *index, jobs []*job, started time.Time) {
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(b.unread, a.unread) })
	for _, j := range jobs {
		s.meter.add(0, j.unread)
	}
	var noting sync.Mutex
	note := func(path string, damaged int64, err error) {
		noting.Lock()
		defer noting.Unlock()
		if damaged > 0 {
			s.status.Damaged[path] = damaged
		}
		if err != nil && errors.Is(err, ctx.Err()) {
			s.status.Incomplete = true
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.status.Problems = append(s.status.Problems, &fs.PathError{Op: "read", Path: path, Err: err})
		}
	}
	_ = parallel.Each(len(jobs), 1, func(r *reader, i int) error {
		j := jobs[i]
		defer s.meter.add(j.unread, 0)
		dir, err := walk.Open(j.Folder + j.dir)
		if err != nil {
			note(j.Folder+j.dir, 0, err)
			return nil
		}
		defer dir.Close()
		if r.Reader == nil {
			r.Reader = s.agent.NewReader()
		}
		j.found, j.rows = make([]finding, 0, len(j.files)), make([]table.Row, 0, len(j.files))
		for _, file := range j.files {
			log := s.agent.File(j.Folder, j.dir, file.Name, transcript.Stamp(file.Stamp))
			r.cursor = cursor{}
			var err error
			if load(x, cursorCodec, &r.Memory, file.key, &r.cursor); r.cursor.Stamp != file.Stamp || r.cursor.Unsure {
				err = r.read(ctx, j, dir, file, log, started)
			}
			if r.cursor.Damaged > 0 || err != nil {
				note(log.Path, r.cursor.Damaged, err)
			}
		}
		return nil
	})
}

// A reader is the memory that one core reuses from log to log.
type reader struct {
	transcript.Reader
	encoder
	cursor  cursor
	content content
	sampled [sampleSize]byte
}

// read moves the cursor, and adds its results to the job.
func (r *reader) read(ctx context.Context, j *job, dir walk.Handle, file jobFile, log transcript.File, started time.Time) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := r.content.open(dir, file.Entry); err != nil {
		return err
	}
	defer r.content.close()
	c := &r.cursor
	// Reading a line again changes nothing, so any doubt means starting over.
	grown := file.Stamp == c.Stamp || file.Stamp.Inode == c.Stamp.Inode && file.Stamp.Size > c.Stamp.Size
	if c.Offset > 0 && (!grown || c.Sample != r.sample(c.Offset)) {
		c.Position = transcript.Position{}
	}
	sessions, end, err := r.Scan(ctx, log, &r.content, c.Position)
	for i := range sessions {
		j.found = append(j.found, finding{j.origin, &sessions[i]})
	}
	*c = cursor{file.Stamp, end, r.sample(end.Offset), err != nil || started.Sub(time.Unix(0, file.Stamp.Changed)).Abs() < clockTick}
	row := table.Row{Key: file.key, Value: encode(&r.encoder, cursorCodec, c)}
	if !c.Unsure && c.Damaged == 0 { // damage is told at every read
		row.Tag = stampTag(c.Stamp)
	}
	j.rows = append(j.rows, row)
	return err
}

// sample is a checksum of the first and the last bytes before offset.
func (r *reader) sample(offset int64) int64 {
	var sum uint32
	text := r.sampled[:min(offset, sampleSize)]
	for _, at := range []int64{0, offset - int64(len(text))} {
		n, _ := r.content.ReadAt(text, at) // a short read gives another sum, which is the answer
		sum = crc32.Update(sum, crc32.IEEETable, text[:n])
	}
	return int64(sum)
}
