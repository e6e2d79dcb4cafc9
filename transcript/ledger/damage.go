package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A damageError is a store whose content cannot be trusted.
type damageError struct{ cause any }

func (e damageError) Error() string { return fmt.Sprintf("the ledger was damaged (%v)", e.cause) }

// mustHold reports damage the way bbolt does, by a panic, so that catchDamage handles both.
func mustHold(condition bool, otherwise string) {
	if !condition {
		panic(otherwise)
	}
}

// catchDamage also catches the fault from reading past the end of a mapped file that was cut short.
func catchDamage(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damageError{cause}
		}
	}()
	return work()
}

// checkPages sees that the pages lie end to end. A commit frees as many as a page's
// header claims, and a wrong number there would exhaust memory, which cannot be caught.
func checkPages(tx *bolt.Tx) {
	const metaPages = 2
	id, end := metaPages, int(tx.Size())/tx.DB().Info().PageSize
	for id < end {
		page, err := tx.Page(id)
		mustHold(err == nil && !strings.HasPrefix(page.Type, "unknown"), "a page is of no known kind")
		if id++; page.Type != "free" {
			id += page.OverflowCount
		}
	}
	mustHold(id == end, "a page has the wrong length")
}

const asideMark = ".damaged-"

// SetAside lists the damaged stores that are kept beside File. The read that set one
// aside may have had nobody to tell, and its calls may be missing from every total since.
func (l Ledger) SetAside() (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(l.File)) // with no directory there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(l.File)+asideMark) {
			paths = append(paths, filepath.Join(filepath.Dir(l.File), entry.Name()))
		}
	}
	return paths
}

// replaceDamaged puts a new store in the place of file, with every session that is still
// sound. The old one gets a second name first, so a crash in between loses nothing.
func replaceDamaged(file string) (aside string, err error) {
	rescued := salvage(file)
	fresh, err := build(file, func(s *store) {
		for projects, sessions := range rescued {
			s.merger(projects).add(sessions)
		}
	})
	if err != nil {
		return "", err
	}
	aside = file + asideMark + time.Now().Format("20060102-150405.000000")
	if err := os.Link(file, aside); err != nil {
		return "", err
	}
	return aside, os.Rename(fresh, file)
}

// salvage passes over every error: it takes what it can get.
func salvage(file string) map[string][]transcript.Session {
	rescued := map[string][]transcript.Session{}
	_ = withTx(file, true, func(tx *bolt.Tx) error {
		return tx.ForEach(func(name []byte, b *bolt.Bucket) error {
			for number := range shardCount {
				_ = catchDamage(func() error {
					sessions := decodeShard(b.Bucket(sessionsBucket).Get([]byte{byte(number)}), sessionWidth)
					if sound := soundSessions(sessions); len(sound) > 0 {
						rescued[string(name)] = append(rescued[string(name)], sound...)
					}
					return nil
				})
			}
			return nil
		})
	})
	return rescued
}

// soundSessions needs no sound table, as a wrong row leads to a wrong checksum.
func soundSessions(s shard) (sound []transcript.Session) {
	var d decoder
	for row := range s.rows() {
		_ = catchDamage(func() error {
			var session transcript.Session
			d.session(sessionAt(s, row).value, &session)
			sound = append(sound, session)
			return nil
		})
	}
	return sound
}
