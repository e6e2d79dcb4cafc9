package ledger

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"sort"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A shelf is a book as it is stored: one bucket, named after the projects directory, which holds
//
//	name      the bucket's name again, under a checksum
//	files     path -> cursor
//	sessions  hash of the id -> the session with all its calls; its sequence counts them
//	owners    first byte of a call's id -> sorted pairs of call id and session key
//
// Many calls to a value make a report one pass over a megabyte, and a first
// build a few thousand writes, where a key for each call would need 100,000.
type shelf struct {
	files, sessions, owners *bolt.Bucket
	shards                  map[byte][]byte // of owners, already checked
}

var nameKey, filesBucket, sessionsBucket, ownersBucket = []byte("name"), []byte("files"), []byte("sessions"), []byte("owners")

func openShelf(b *bolt.Bucket) *shelf {
	s := &shelf{b.Bucket(filesBucket), b.Bucket(sessionsBucket), b.Bucket(ownersBucket), map[byte][]byte{}}
	mustHold(s.files != nil && s.sessions != nil && s.owners != nil, "a bucket is missing")
	return s
}

func createShelf(tx *bolt.Tx, name []byte) (*shelf, error) {
	b, err := tx.CreateBucket(name)
	if err != nil {
		return nil, err
	}
	for _, inner := range [][]byte{filesBucket, sessionsBucket, ownersBucket} {
		if _, err := b.CreateBucket(inner); err != nil {
			return nil, err
		}
	}
	return openShelf(b), b.Put(nameKey, seal(name, nil))
}

func (k sessionKey) bytes() []byte { return binary.BigEndian.AppendUint64(nil, uint64(k)) }

func (s *shelf) session(key sessionKey) (session transcript.Session, ok bool) {
	value := s.sessions.Get(key.bytes())
	if value == nil {
		return session, false
	}
	return decodeSession(unseal(key.bytes(), value)), true
}

func (s *shelf) sessionsSince(since time.Time) (keys []sessionKey) {
	var count uint64
	c := s.sessions.Cursor()
	for key, value := c.First(); key != nil; key, value = c.Next() {
		if !decodeLastActivity(value).Before(since) || since.IsZero() {
			keys = append(keys, sessionKey(binary.BigEndian.Uint64(key)))
			mustHold(len(keys) == 1 || keys[len(keys)-2] < keys[len(keys)-1], "sessions are out of order")
		}
		count++
	}
	mustHold(count == s.sessions.Sequence(), "sessions are missing")
	return keys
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
		if value := s.owners.Get([]byte{number}); value != nil {
			shard = unseal([]byte{number}, value)
		}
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

// save writes b's changes. Keys go in order, which bbolt needs to stay linear.
func (s *shelf) save(b *book) (err error) {
	for _, key := range slices.Sorted(maps.Keys(b.sessions)) {
		e := b.sessions[key]
		if !e.changed {
			continue
		}
		e.sort()
		err = cmp.Or(err, s.sessions.Put(key.bytes(), seal(key.bytes(), encodeSession(&e.Session))))
		if !e.stored {
			err = cmp.Or(err, s.sessions.SetSequence(s.sessions.Sequence()+1))
		}
	}
	for _, name := range b.gone {
		err = cmp.Or(err, s.files.Delete([]byte(name)))
	}
	for _, name := range slices.Sorted(maps.Keys(b.cursors)) {
		err = cmp.Or(err, s.files.Put([]byte(name), seal([]byte(name), encodeCursor(b.cursors[name]))))
	}
	return errors.Join(err, s.saveOwners(b))
}

func (s *shelf) saveOwners(b *book) error {
	slices.Sort(b.placed)
	for placed := slices.Compact(b.placed); len(placed) > 0; {
		number := shardOf(placed[0])
		old := s.shard(number)
		var merged []byte
		for ; len(placed) > 0 && shardOf(placed[0]) == number; placed = placed[1:] {
			call := placed[0]
			for ; len(old) > 0 && ownerAt(old, 0).call <= call; old = old[ownerSize:] {
				if ownerAt(old, 0).call < call {
					merged = append(merged, old[:ownerSize]...)
				}
			}
			merged = binary.BigEndian.AppendUint64(merged, call)
			merged = binary.BigEndian.AppendUint64(merged, uint64(b.calls[call].entry.key))
		}
		if err := s.owners.Put([]byte{number}, seal([]byte{number}, append(merged, old...))); err != nil {
			return err
		}
	}
	return nil
}

// A cursorList goes through the stored cursors in step with a sorted list of files.
type cursorList struct {
	book       *book
	position   *bolt.Cursor
	key, value []byte
	forgetRest bool // the list of files is complete, so those passed over are gone
}

func (b *book) cursorsInOrder(complete bool) *cursorList {
	list := &cursorList{book: b, forgetRest: complete}
	if b.shelf != nil {
		list.position = b.shelf.files.Cursor()
		list.key, list.value = list.position.First()
	}
	return list
}

// take is the zero cursor for a file that is new.
func (l *cursorList) take(name string) (c cursor) {
	for l.key != nil && string(l.key) < name {
		l.passOver()
	}
	if string(l.key) == name {
		c = decodeCursor(unseal(l.key, l.value))
		l.key, l.value = l.position.Next()
	}
	return c
}

func (l *cursorList) finish() {
	for l.key != nil && l.forgetRest {
		l.passOver()
	}
}

func (l *cursorList) passOver() {
	if l.forgetRest {
		l.book.gone = append(l.book.gone, string(l.key))
	}
	l.key, l.value = l.position.Next()
}
