package ledger

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"sort"
	"time"

	bolt "go.etcd.io/bbolt"
)

// A shelf is a book as it is stored: one bucket, named after the projects directory, which holds
//
//	name         the bucket's name again, under a checksum
//	files        path -> cursor
//	directories  their listings, as one value
//	sessions     hash of the id -> the session with all its calls; its sequence counts them
//	owners       first byte of a call's id -> sorted pairs of call id and session key
//
// With many calls to a value, a report is one pass over a few megabytes. Reading
// the same calls as rows of SQLite, without cgo, takes longer than a whole report.
type shelf struct {
	files, directories, sessions, owners *bolt.Bucket
	shards                               map[byte][]byte // of owners, already checked
}

var (
	nameKey, listingsKey           = []byte("name"), []byte("listings")
	filesBucket, directoriesBucket = []byte("files"), []byte("directories")
	sessionsBucket, ownersBucket   = []byte("sessions"), []byte("owners")
)

func openShelf(b *bolt.Bucket) *shelf {
	s := &shelf{b.Bucket(filesBucket), b.Bucket(directoriesBucket), b.Bucket(sessionsBucket), b.Bucket(ownersBucket), map[byte][]byte{}}
	mustHold(s.files != nil && s.directories != nil && s.sessions != nil && s.owners != nil, "a bucket is missing")
	return s
}

func createShelf(tx *bolt.Tx, name []byte) (*shelf, error) {
	b, err := tx.CreateBucket(name)
	if err != nil {
		return nil, err
	}
	for _, inner := range [][]byte{filesBucket, directoriesBucket, sessionsBucket, ownersBucket} {
		if _, err := b.CreateBucket(inner); err != nil {
			return nil, err
		}
	}
	s, err := openShelf(b), b.Put(nameKey, seal(name, nil))
	// With every shard there from the start, one that is lost cannot pass for empty and let its calls count twice.
	for number := range 256 {
		key := []byte{byte(number)}
		err = cmp.Or(err, s.owners.Put(key, seal(key, nil)))
	}
	return s, err
}

func (k sessionKey) bytes() []byte { return binary.BigEndian.AppendUint64(nil, uint64(k)) }

// session is the checked value, or nil.
func (s *shelf) session(key sessionKey) []byte {
	value := s.sessions.Get(key.bytes())
	if value == nil {
		return nil
	}
	return unseal(key.bytes(), value)
}

// sessionsSince yields values that are still sealed.
func (s *shelf) sessionsSince(since time.Time) iter.Seq2[sessionKey, []byte] {
	return func(yield func(sessionKey, []byte) bool) {
		var count uint64
		var previous []byte
		c := s.sessions.Cursor()
		for key, value := c.First(); key != nil; key, value = c.Next() {
			mustHold(len(key) == 8 && bytes.Compare(previous, key) < 0, "sessions are out of order")
			previous = key
			count++
			if (since.IsZero() || !decodeLastActivity(value).Before(since)) && !yield(sessionKey(binary.BigEndian.Uint64(key)), value) {
				return
			}
		}
		mustHold(count == s.sessions.Sequence(), "sessions are missing")
	}
}

// An owner says which session holds a call.
type owner struct {
	call    uint64
	session sessionKey
}

const ownerSize = 16

func shardOf(call uint64) byte { return byte(call >> 56) }

func ownerAt(shard []byte, i int) owner {
	pair := shard[i*ownerSize:]
	return owner{binary.BigEndian.Uint64(pair), sessionKey(binary.BigEndian.Uint64(pair[8:]))}
}

func (s *shelf) shard(number byte) []byte {
	shard, checked := s.shards[number]
	if !checked {
		shard = unseal([]byte{number}, s.owners.Get([]byte{number}))
		s.shards[number] = shard
	}
	return shard
}

func (s *shelf) owner(call uint64) (sessionKey, bool) {
	shard := s.shard(shardOf(call))
	i, found := sort.Find(len(shard)/ownerSize, func(i int) int { return cmp.Compare(call, ownerAt(shard, i).call) })
	if !found {
		return 0, false
	}
	return ownerAt(shard, i).session, true
}

// save writes b's changes, and empties it on the way, as bbolt needs as much memory again.
// Keys go in order, which bbolt needs to stay linear.
func (s *shelf) save(b *book) (err error) {
	s.files.FillPercent, s.sessions.FillPercent = 0.9, 0.9 // half-empty pages would double what a report touches
	var value encoder
	put := func(bucket *bolt.Bucket, key []byte) { err = cmp.Or(err, bucket.Put(key, value.sealed(key))) }
	for _, name := range b.gone {
		err = cmp.Or(err, s.files.Delete([]byte(name)))
	}
	for _, c := range b.cursors {
		value.cursor(c.cursor)
		put(s.files, []byte(c.name))
	}
	b.cursors, b.calls = nil, nil
	count := s.sessions.Sequence()
	for _, key := range slices.Sorted(maps.Keys(b.sessions)) {
		e := b.sessions[key]
		if delete(b.sessions, key); !e.changed {
			continue
		}
		e.sort()
		value.session(&e.Session)
		put(s.sessions, key.bytes())
		if !e.stored {
			count++
		}
	}
	err = cmp.Or(err, s.sessions.SetSequence(count))
	for i, placed := range b.placed {
		if key := []byte{byte(i)}; len(placed) > 0 {
			err = cmp.Or(err, s.owners.Put(key, seal(key, withOwners(s.shard(key[0]), placed))))
		}
	}
	if b.listings != nil {
		value.listings(b.listings)
		put(s.directories, listingsKey)
	}
	return err
}

// withOwners is a shard with some owners added. Of two for the same call, the later stands.
func withOwners(shard []byte, placed []owner) []byte {
	slices.SortStableFunc(placed, func(a, b owner) int { return cmp.Compare(a.call, b.call) })
	merged := make([]byte, 0, len(shard)+(len(placed)+1)*ownerSize)
	for i, o := range placed {
		if i+1 < len(placed) && placed[i+1].call == o.call {
			continue
		}
		for ; len(shard) > 0 && ownerAt(shard, 0).call <= o.call; shard = shard[ownerSize:] {
			if ownerAt(shard, 0).call < o.call {
				merged = append(merged, shard[:ownerSize]...)
			}
		}
		merged = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(merged, o.call), uint64(o.session))
	}
	return append(merged, shard...)
}

func (s *shelf) listings() listings {
	value := s.directories.Get(listingsKey)
	if value == nil {
		return listings{}
	}
	return decodeListings(unseal(listingsKey, value))
}
