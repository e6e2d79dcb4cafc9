package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

const (
	formatVersion = 2
	recordSuffix  = ".jsonl"

	// lockPatience leaves time to read and answer within two seconds.
	lockPatience = 1500 * time.Millisecond
	lockRetry    = 2 * time.Millisecond
	// chunkSize is how much of a record is in memory at once.
	chunkSize = 4 << 20
)

var errNoFile = errors.New("the ledger has no file")

// A record is one agent's history, with the lock on it if that could be had.
type record struct {
	path string
	file *os.File // nil if it could not be opened
	size int64
	lock *flock.Flock
	state
	stateLost bool

	mu      sync.Mutex
	unsaved error  // why it cannot be written
	pending []byte // the lines that therefore were not
}

// A state is the one line in the file that is locked. It tells when anything but this package has touched the record.
type state struct {
	Format int              `json:"format"`
	Stamp  transcript.Stamp `json:"stamp"` // the record's after the last write
	// Generation changes whenever the record may have changed other than by appending.
	Generation uint64 `json:"generation,string"`
	Migrated   string `json:"migrated,omitempty"` // which ledger of format 1 it has taken in
}

// Dir is the folder that holds the records.
func (l Ledger) Dir() string {
	return strings.TrimSuffix(l.File, filepath.Ext(l.File)) + ".ledger"
}

func (l Ledger) recordPath(agent string) string {
	return filepath.Join(l.Dir(), agent+recordSuffix)
}

func (l Ledger) statePath(agent string) string { return filepath.Join(l.Dir(), agent+".state") }

// openRecord gives one that can be read whatever went wrong.
func (l Ledger) openRecord(ctx context.Context, agent string) *record {
	if l.File == "" {
		return &record{unsaved: errNoFile}
	}
	r := &record{path: l.recordPath(agent), lock: flock.New(l.statePath(agent), flock.SetPermissions(0o600))}
	r.unsaved = r.takeLock(ctx)
	line, _ := os.ReadFile(r.lock.Path())
	line, _, _ = bytes.Cut(line, []byte("\n"))
	if r.stateLost = !isSound(line) || json.Unmarshal(line, &r.state) != nil; r.Format > formatVersion {
		r.unsaved = fmt.Errorf("%s has format %d and this program knows format %d: upgrade the program", r.path, r.Format, formatVersion)
		return r
	}
	r.open()
	return r
}

func (r *record) takeLock(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(r.path), 0o700); err != nil {
		return err
	}
	if locked, err := r.lock.TryLock(); locked || err != nil {
		return err
	}
	patience := lockPatience
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2) // the rest is for reading
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if locked, _ := r.lock.TryLockContext(ctx, lockRetry); !locked {
		return fmt.Errorf("another process holds %s: if this goes on, resume or end that process", r.lock.Path())
	}
	return nil
}

func (r *record) open() {
	if r.unsaved == nil {
		r.file, r.unsaved = os.OpenFile(r.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	}
	if r.unsaved != nil {
		r.file, _ = os.Open(r.path)
	}
	r.size = r.stamp().Size
}

// stamp is zero for a file that is not open.
func (r *record) stamp() transcript.Stamp {
	var stat unix.Stat_t
	if r.file == nil || unix.Fstat(int(r.file.Fd()), &stat) != nil {
		return transcript.Stamp{}
	}
	return transcript.Stamp{Size: stat.Size, Inode: stat.Ino, Changed: stat.Ctim.Nano()}
}

// unlock leaves the record to be read, as it is now.
func (r *record) unlock() {
	if r.lock != nil {
		r.lock.Close()
	}
}

func (r *record) close() {
	r.unlock()
	r.file.Close()
}

// read gives take the sound lines from an offset on, some at a time, each time with the offset after them, until it returns false.
// It counts the damaged lines. An unfinished one beyond the last known write is not among them: its writer was killed, or is at work.
func (r *record) read(from int64, take func(lines [][]byte, end int64) bool) (damaged int, err error) {
	left := max(r.size-from, 0)
	chunks := bufio.NewScanner(io.MultiReader(io.NewSectionReader(r.file, from, left), bytes.NewReader(r.pending)))
	chunks.Buffer(make([]byte, min(left+int64(len(r.pending))+1, chunkSize)), 2*MaxExportSize)
	chunks.Split(func(text []byte, atEnd bool) (int, []byte, error) {
		end := bytes.LastIndexByte(text, '\n') + 1
		if end == 0 && atEnd {
			end = len(text)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, text[:end], nil
	})
	for more := true; more && chunks.Scan(); {
		chunk := chunks.Bytes()
		lines, bad := soundLines(chunk)
		if chunk[len(chunk)-1] == '\n' || r.stateLost || from < r.Stamp.Size {
			damaged += bad
		}
		from += int64(len(chunk))
		more = take(lines, from)
	}
	return damaged, chunks.Err()
}

// append takes whole lines, from any goroutine.
func (r *record) append(lines []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved == nil && len(lines) > 0 {
		if _, r.unsaved = r.file.Write(lines); r.unsaved == nil {
			r.size += int64(len(lines))
			return
		}
		_ = r.file.Truncate(r.size) // if that fails too, the next check takes the piece for an unfinished line
	}
	r.pending = append(r.pending, lines...)
}

// lacking is those of some lines that the record does not have, each once.
func (r *record) lacking(text []byte) (lacking []byte, err error) {
	lines, _ := soundLines(text)
	wanted := make(map[[sha256.Size]byte]bool, len(lines))
	for _, line := range lines {
		wanted[sha256.Sum256(line)] = true
	}
	_, err = r.read(0, func(held [][]byte, _ int64) bool {
		for _, line := range held {
			delete(wanted, sha256.Sum256(line))
		}
		return true
	})
	for _, line := range lines {
		if sum := sha256.Sum256(line); wanted[sum] {
			lacking = append(append(lacking, line...), '\n')
			delete(wanted, sum)
		}
	}
	return lacking, err
}

// appendLacking is for logs that are read again from their start. A session that has
// several origins then gives all its lines again, as the index does not know which origin had which.
func (r *record) appendLacking(write func(record func(lines []byte))) {
	var text []byte
	write(func(lines []byte) {
		r.mu.Lock()
		defer r.mu.Unlock()
		text = append(text, lines...)
	})
	if len(text) > 0 {
		lacking, err := r.lacking(text)
		r.fail(err)
		r.append(lacking)
	}
}

// take adds lines that no log will give again. It waits for the disk, and reads them back.
func (r *record) take(text []byte) {
	lacking, err := r.lacking(text)
	r.fail(err)
	if r.append(lacking); r.unsaved != nil {
		return
	}
	r.fail(r.file.Sync())
	if lacking, err = r.lacking(lacking); len(lacking) > 0 {
		err = fmt.Errorf("%s does not hold what was just written to it", r.path)
	}
	r.fail(err)
}

func (r *record) fail(err error) { r.unsaved = cmp.Or(r.unsaved, err) }

func (r *record) notSaved() error {
	if r.unsaved == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrNotSaved, r.unsaved)
}

// commit notes the record's state, if it has changed. Nothing waits for the disk:
// if a power cut takes the last calls, their logs are read again.
func (r *record) commit() {
	if stamp := r.stamp(); r.unsaved == nil && stamp != r.Stamp {
		r.writeState(stamp)
	}
}

func (r *record) writeState(stamp transcript.Stamp) {
	r.Format, r.Stamp, r.stateLost = formatVersion, stamp, false
	file, err := os.OpenFile(r.lock.Path(), os.O_WRONLY, 0)
	if err == nil {
		_, err = fmt.Fprintf(file, "%-256s", appendObject(nil, r.state)) // over the one before, in one write
		err = cmp.Or(err, file.Close())
	}
	r.fail(err)
}

// rewrite replaces the record by those of its sound lines that keep leaves.
func (r *record) rewrite(keep func(lines [][]byte) [][]byte) {
	fresh, err := os.OpenFile(r.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if r.fail(err); err != nil {
		return
	}
	defer os.Remove(fresh.Name())
	out := bufio.NewWriterSize(fresh, 1<<20)
	_, err = r.read(0, func(lines [][]byte, _ int64) bool {
		for _, line := range keep(lines) {
			out.Write(line)
			out.WriteByte('\n')
		}
		return true
	})
	if r.fail(cmp.Or(err, out.Flush(), fresh.Sync(), fresh.Close())); r.unsaved == nil {
		r.Generation = rand.Uint64()
		r.writeState(transcript.Stamp{}) // or a kill now would leave a record that seems cut short
	}
	if r.unsaved == nil {
		r.fail(os.Rename(fresh.Name(), r.path))
		r.file.Close()
		r.open()
		r.commit()
	}
}
