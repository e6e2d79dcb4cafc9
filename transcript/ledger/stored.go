package ledger

import (
	"cmp"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// A storedRoot is the ledger of one projects directory: one bucket, named after it, which holds
//
//	name         the bucket's name again, under a checksum
//	directories  path and piece -> part of a listing, with each file's cursor
//	sessions     shards of (hash of the id, last activity, end in the data), and the sessions with all their calls
//	owners       shards of (call id, hash of its session's id)
//
// With many calls to a value, a report is one pass over a few megabytes. Reading
// the same calls as rows of SQLite, without cgo, takes longer than a whole report.
type storedRoot struct {
	bucket             *bolt.Bucket // nil if nothing is stored
	sessions, owners   shards
	changedDirectories map[string][]byte // see [storedDirectories.changes]
}

var (
	nameKey, directoriesBucket   = []byte("name"), []byte("directories")
	sessionsBucket, ownersBucket = []byte("sessions"), []byte("owners")
)

const (
	keyColumn, lastColumn, endColumn, sessionWidth = 0, 1, 2, 3
	ownerColumn, ownerWidth                        = 1, 2
)

func openRoot(bucket *bolt.Bucket) *storedRoot {
	s := &storedRoot{bucket: bucket}
	s.sessions.width, s.owners.width = sessionWidth, ownerWidth
	if bucket != nil {
		s.sessions.bucket, s.owners.bucket = bucket.Bucket(sessionsBucket), bucket.Bucket(ownersBucket)
		mustHold(s.sessions.bucket != nil && s.owners.bucket != nil && bucket.Bucket(directoriesBucket) != nil, "a bucket is missing")
	}
	return s
}

func createBucket(tx *bolt.Tx, name []byte) (*bolt.Bucket, error) {
	b, err := tx.CreateBucket(name)
	if err != nil {
		return nil, err
	}
	for _, inner := range [][]byte{directoriesBucket, sessionsBucket, ownersBucket} {
		if _, err := b.CreateBucket(inner); err != nil {
			return nil, err
		}
	}
	return b, b.Put(nameKey, withChecksum(name, nil, 0))
}

// A storedSession is a session that has been neither checked nor decoded.
type storedSession struct {
	key   uint64
	value []byte
}

func sessionAt(s shard, row int) storedSession {
	var start uint64
	if row > 0 {
		start = s.at(row-1, endColumn)
	}
	return storedSession{s.at(row, keyColumn), s.data[start:s.at(row, endColumn)]}
}

func (s *storedRoot) session(key uint64) (storedSession, bool) {
	sessions := s.sessions.get(shardOf(key))
	row, found := sessions.find(key)
	if !found {
		return storedSession{}, false
	}
	return sessionAt(sessions, row), true
}

func (s *storedRoot) owner(call uint64) (session uint64, found bool) {
	owners := s.owners.get(shardOf(call))
	row, found := owners.find(call)
	if !found {
		return 0, false
	}
	return owners.at(row, ownerColumn), true
}

func (s *storedRoot) directories() storedDirectories {
	values := storedDirectories{}
	if s.bucket != nil {
		c := s.bucket.Bucket(directoriesBucket).Cursor()
		for path, value := c.First(); path != nil; path, value = c.Next() {
			value = verified(path, value) // before copying a path whose length may be wrong
			values[string(path)] = value
		}
	}
	return values
}

func (s *storedRoot) changed() bool {
	return s.sessions.isChanged() || s.owners.isChanged() || len(s.changedDirectories) > 0
}

// save puts keys in order, which bbolt needs to stay linear.
func (s *storedRoot) save(bucket *bolt.Bucket) error {
	err := cmp.Or(s.sessions.save(bucket.Bucket(sessionsBucket)), s.owners.save(bucket.Bucket(ownersBucket)))
	directories := bucket.Bucket(directoriesBucket)
	directories.FillPercent = 0.9 // half-empty pages would double what a report touches
	for _, path := range slices.Sorted(maps.Keys(s.changedDirectories)) {
		if value := s.changedDirectories[path]; value != nil {
			err = cmp.Or(err, directories.Put([]byte(path), value))
		} else {
			err = cmp.Or(err, directories.Delete([]byte(path)))
		}
	}
	return err
}
