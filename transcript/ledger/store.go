package ledger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	formatVersion = 1
	// lockPatience is far longer than a first build, so it ends only the wait for a process that is suspended.
	lockPatience = 2 * time.Minute
	lockRetry    = 2 * time.Millisecond
)

var metaBucket, formatKey = []byte("meta"), []byte("format")

// A store is one transaction on the file, and the mergers opened in it.
type store struct {
	tx      *bolt.Tx // nil if there is no file to read
	mergers map[string]*merger
}

// A storeReport tells what went wrong with the file, when the work could be done anyway.
type storeReport struct {
	setAside, unsaved error
}

// withStore runs work, and saves what it changed if it can. If the file turns
// out to be damaged, it is set aside and work runs again.
func withStore(ctx context.Context, file string, work func(*store)) (report storeReport, err error) {
	if file == "" {
		work(&store{})
		return report, nil
	}
	lock := flock.New(file+".lock", flock.SetPermissions(0o600))
	defer lock.Close()
	patient, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	locked := false
	cannotWrite := os.MkdirAll(filepath.Dir(file), 0o700)
	if cannotWrite == nil {
		locked, cannotWrite = lock.TryLock()
	}
	if cannotWrite == nil && !locked {
		if _, err := lock.TryLockContext(patient, lockRetry); ctx.Err() != nil && err != nil {
			return report, ctx.Err()
		} else if err != nil {
			return report, fmt.Errorf("another process has held %s for %v: resume or end it", lock.Path(), lockPatience)
		}
	}

	if cannotWrite == nil {
		cannotWrite = createIfMissing(file)
	}

	worked, err := transact(file, cannotWrite != nil, work)
	if damage, ok := errors.AsType[damageError](err); ok && cannotWrite == nil {
		var aside string
		if aside, err = replaceDamaged(file); err == nil {
			report.setAside = fmt.Errorf("%w; it was set aside as %s, and the new one has what could still be read from it", damage, aside)
			worked, err = transact(file, false, work)
		}
	}
	if !worked && cannotWrite == nil && isSystemError(err) {
		cannotWrite = err
		worked, err = transact(file, true, work)
	}
	if !worked {
		work(&store{})
	}
	if cannotWrite != nil && (err == nil || isSystemError(err)) {
		err = cannotWrite
	}
	if err != nil {
		report.unsaved = fmt.Errorf("the ledger was not saved, so calls are lost when their transcripts are: %w", err)
	}
	return report, nil
}

// createIfMissing gives a store its name only once it is whole, so that a
// full disk or a kill leaves nothing that would pass for damage.
func createIfMissing(file string) error {
	if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	fresh, err := build(file, func(*store) {})
	if err != nil {
		return err
	}
	return os.Rename(fresh, file)
}

// build makes a new store beside file.
func build(file string, fill func(*store)) (fresh string, err error) {
	fresh = file + ".new"
	if err := os.Remove(fresh); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	_, err = transact(fresh, false, fill)
	return fresh, err
}

// transact is true if work ran to its end on a sound file, whether or not it was then saved.
func transact(file string, readOnly bool, work func(*store)) (worked bool, err error) {
	err = withTx(file, readOnly, func(tx *bolt.Tx) error {
		if err := checkFormat(tx); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		s := &store{tx: tx}
		work(s)
		worked = true
		if readOnly {
			return nil
		}
		return s.commit()
	})
	if _, damaged := errors.AsType[damageError](err); damaged {
		worked = false
	}
	return worked, err
}

func withTx(file string, readOnly bool, use func(*bolt.Tx) error) error {
	return catchDamage(func() error {
		info, err := os.Stat(file)
		mustHold(err != nil || info.Size() > 0, "it is empty") // bbolt would start afresh, and say nothing
		// Mapping generously up front saves bbolt from copying all it has changed each time the file grows.
		db, err := bolt.Open(file, 0o600, &bolt.Options{ReadOnly: readOnly, Timeout: time.Second, InitialMmapSize: 128 << 20})
		if err != nil {
			mustHold(isSystemError(err), err.Error())
			return err
		}
		db.AllocSize = 1 << 20 // the room that the file gets ahead of need
		tx, err := db.Begin(!readOnly)
		if err != nil {
			return errors.Join(err, db.Close())
		}
		defer db.Close()
		defer tx.Rollback() // does nothing after a commit
		return use(tx)
	})
}

func isSystemError(err error) bool {
	_, isErrno := errors.AsType[syscall.Errno](err)
	_, isPath := errors.AsType[*fs.PathError](err)
	return isErrno || isPath || errors.Is(err, bolterrors.ErrTimeout)
}

func checkFormat(tx *bolt.Tx) error {
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		const firstTransaction = 2
		mustHold(tx.ID() <= firstTransaction, "it has no format version")
		return nil
	}
	if version := string(verified(formatKey, meta.Get(formatKey))); version != strconv.Itoa(formatVersion) {
		return fmt.Errorf("it has format %s and this program knows format %d: upgrade the program", version, formatVersion)
	}
	var roots uint64
	err := tx.ForEach(func(name []byte, b *bolt.Bucket) error {
		if string(name) != string(metaBucket) {
			verified(name, b.Get(nameKey))
			roots++
		}
		return nil
	})
	mustHold(roots == meta.Sequence(), "a projects directory is missing")
	return err
}

// addRoot also marks a new store with its format, and counts the root for checkFormat.
func addRoot(tx *bolt.Tx, projects string) (*bolt.Bucket, error) {
	meta, err := tx.CreateBucketIfNotExists(metaBucket)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(meta.Put(formatKey, withChecksum(formatKey, []byte(strconv.Itoa(formatVersion)), 0)), meta.SetSequence(meta.Sequence()+1)); err != nil {
		return nil, err
	}
	return createBucket(tx, []byte(projects))
}

// merger opens the merger of a projects directory.
func (s *store) merger(projects string) *merger {
	var bucket *bolt.Bucket
	if s.tx != nil {
		bucket = s.tx.Bucket([]byte(projects))
	}
	b := newMerger(bucket)
	if s.mergers == nil {
		s.mergers = map[string]*merger{}
	}
	s.mergers[projects] = b
	return b
}

// commit saves calls and cursors together, so a crash loses both or neither.
func (s *store) commit() (err error) {
	changed := false
	for projects, b := range s.mergers {
		stored := b.close()
		if !stored.changed() {
			continue
		}
		bucket := stored.bucket
		if bucket == nil {
			if bucket, err = addRoot(s.tx, projects); err != nil {
				return err
			}
		}
		if err := stored.save(bucket); err != nil {
			return err
		}
		changed = true
	}
	if !changed {
		return nil
	}
	checkPages(s.tx)
	return s.tx.Commit()
}
