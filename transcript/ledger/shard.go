package ledger

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	bolt "go.etcd.io/bbolt"
)

// Sessions and calls are spread over this many values by the first byte of their keys.
// A value each would cost a first read more than its parsing, and one for all would be rewritten after every reply.
const shardCount = 256

func shardOf(key uint64) byte { return byte(key >> 56) }

// A shard is a table of numbers, in rows that begin with their key and are sorted by it, and data that the rows point into.
// It is stored as the table's length, the table, the table's checksum and the data.
type shard struct {
	table []byte
	width int // numbers in a row
	data  []byte
}

const numberSize, lengthSize = 8, 4

func (s shard) rows() int { return len(s.table) / (s.width * numberSize) }

func (s shard) at(row, column int) uint64 {
	return binary.LittleEndian.Uint64(s.table[(row*s.width+column)*numberSize:])
}

func (s shard) find(key uint64) (row int, found bool) {
	return sort.Find(s.rows(), func(i int) int { return cmp.Compare(key, s.at(i, 0)) })
}

func (s *shard) addRow(numbers ...uint64) {
	for _, n := range numbers {
		s.table = binary.LittleEndian.AppendUint64(s.table, n)
	}
}

// merge goes through the rows of s and some changes, in the order of their keys. A change takes the place of
// a row with its key. Changes have to be sorted, and of several with one key the last stands.
func merge[T any](s shard, changes []T, key func(T) uint64, keep func(row int), change func(T)) {
	row := 0
	for i, c := range changes {
		if i+1 < len(changes) && key(changes[i+1]) == key(c) {
			continue
		}
		for ; row < s.rows() && s.at(row, 0) <= key(c); row++ {
			if s.at(row, 0) < key(c) {
				keep(row)
			}
		}
		change(c)
	}
	for ; row < s.rows(); row++ {
		keep(row)
	}
}

// shards are the values of one bucket, each read and checked when it is first needed.
type shards struct {
	bucket           *bolt.Bucket // nil if nothing is stored
	width            int
	values           [shardCount][]byte
	checked, changed [shardCount]bool
}

// get uses the transaction only the first time that it is asked for a shard.
func (s *shards) get(number byte) shard {
	if !s.checked[number] {
		if s.bucket != nil {
			s.values[number] = s.bucket.Get([]byte{number})
			mustHold(len(s.values[number]) > 0, "a part is missing")
			checksummed, _ := splitShard(s.values[number])
			verified([]byte{number}, checksummed)
		}
		s.checked[number] = true
	}
	return decodeShard(s.values[number], s.width)
}

// set copies the shard.
func (s *shards) set(number byte, from shard) {
	s.values[number], s.changed[number] = encodeShard(number, from), true
}

func (s *shards) isChanged() bool { return slices.Contains(s.changed[:], true) }

// save gives a new bucket every shard, so that one that is lost cannot pass for empty and let its calls count twice.
func (s *shards) save(bucket *bolt.Bucket) (err error) {
	for i, value := range s.values {
		if s.bucket == nil && !s.changed[i] {
			value = encodeShard(byte(i), shard{})
		}
		if s.bucket == nil || s.changed[i] {
			err = cmp.Or(err, bucket.Put([]byte{byte(i)}, value))
		}
	}
	return err
}

func encodeShard(number byte, s shard) []byte {
	value := make([]byte, 0, lengthSize+len(s.table)+checksumSize+len(s.data))
	value = append(binary.LittleEndian.AppendUint32(value, uint32(len(s.table))), s.table...)
	return append(withChecksum([]byte{number}, value, 0), s.data...)
}

func splitShard(value []byte) (checksummed, data []byte) {
	end := lengthSize + int(binary.LittleEndian.Uint32(value)) + checksumSize
	return value[:end], value[end:]
}

// decodeShard checks nothing. No value is an empty shard.
func decodeShard(value []byte, width int) shard {
	if value == nil {
		return shard{width: width}
	}
	checksummed, data := splitShard(value)
	return shard{checksummed[lengthSize : len(checksummed)-checksumSize], width, data}
}
