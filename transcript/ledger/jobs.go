package ledger

import (
	"cmp"
	"context"
	"hash/crc32"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// sampleSize is how much of each end of the part already read must be unchanged for a file to count as appended to.
const sampleSize = 1 << 10

// A job is a file that has changed. Running it moves its cursor.
type job struct {
	file   *transcript.File
	cursor cursor
	unread int64
}

// runAll reads on every core, largest first so that they finish together. It calls finish for one job at a time.
func runAll(ctx context.Context, jobs []job, finish func(*job, []transcript.Session, error)) {
	queue := make([]*job, len(jobs))
	for i := range jobs {
		queue[i] = &jobs[i]
	}
	// Small files stay in the order of their paths, in which the kernel finds them sooner.
	slices.SortStableFunc(queue, func(a, b *job) int { return cmp.Compare(b.unread/smallFile, a.unread/smallFile) })

	var next atomic.Int64
	var finishing sync.Mutex
	var damage error
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(queue)) {
		workers.Go(func() {
			var r reader
			defer r.content.leaveDirectory()
			for i := next.Add(1) - 1; i < int64(len(queue)); i = next.Add(1) - 1 {
				sessions, err := r.run(ctx, queue[i])
				finishing.Lock()
				if damage == nil {
					damage = catchDamage(func() error { finish(queue[i], sessions, err); return nil })
				} else {
					next.Store(int64(len(queue)))
				}
				finishing.Unlock()
			}
		})
	}
	workers.Wait()
	mustHold(damage == nil, "a stored session cannot be read")
}

// A reader is the memory that one core reuses from job to job.
type reader struct {
	scanner transcript.Scanner
	content content
	sampled [sampleSize]byte
}

func (r *reader) run(ctx context.Context, j *job) (sessions []transcript.Session, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := r.content.open(j.file); err != nil {
		return nil, err
	}
	defer r.content.close()

	// Reading a line again changes nothing, so any doubt means starting over.
	c, stamp := &j.cursor, j.file.Stamp
	grown := stamp == c.stamp || stamp.Inode == c.stamp.Inode && stamp.Size > c.stamp.Size
	if !grown || c.sample != r.sample(&r.content, c.Offset) {
		c.Position = transcript.Position{}
	}
	sessions, c.Position, err = r.scanner.Scan(ctx, *j.file, &r.content, c.Position)
	c.stamp, c.sample = stamp, r.sample(&r.content, c.Offset)
	return sessions, err
}

// sample is a checksum of the first and the last bytes before offset.
func (r *reader) sample(content io.ReaderAt, offset int64) (sum uint32) {
	bytes := r.sampled[:min(offset, sampleSize)]
	for _, at := range []int64{0, offset - int64(len(bytes))} {
		n, _ := content.ReadAt(bytes, at) // a short read gives another sum, which is the answer
		sum = crc32.Update(sum, crc32.IEEETable, bytes[:n])
	}
	return sum
}
