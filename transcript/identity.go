package transcript

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// longestReply bounds the time between two rows of one reply.
const longestReply = time.Hour

// identify gives a reply's ID and Message. A relay can give every reply the same
// message id, so where Claude Code made no requestRef, the server's request id tells them apart.
func (s *Scanner) identify(r *row) (id, message uint64) {
	switch {
	case len(r.messageID)+len(r.requestRef) == 0:
		return s.lastID.of(nil, firstOf(r.requestID, r.uuid, r.timestamp)), 0
	case len(r.requestRef) == 0 && len(r.requestID) > 0:
		return s.lastRequest.of(r.messageID, r.requestID), s.lastID.of(r.messageID, nil)
	}
	return s.lastID.of(r.messageID, r.requestRef), 0
}

// An identity makes a [Call]'s ID, and remembers the last, as the rows of a reply follow each other.
type identity struct {
	text, last []byte
	hash       uint64
}

func (id *identity) of(messageID, request []byte) uint64 {
	id.text = append(append(append(id.text[:0], messageID...), 0), request...)
	if !bytes.Equal(id.text, id.last) {
		sum := sha256.Sum256(id.text)
		id.text, id.last, id.hash = id.last, id.text, binary.BigEndian.Uint64(sum[:])
	}
	return id.hash
}

// Family is the same for all calls that may be copies or [Twins] of each other.
func (c *Call) Family() uint64 { return cmp.Or(c.Message, c.ID) }

// A Twin is two calls with different IDs that were one request. Only the one at Counted counts.
type Twin struct{ Counted, Repeat int }

// Twins takes the calls of one [Call.Family], each once, and finds those that repeat another:
// a reply that was also written without its request id, or that a side conversation replays under a new one.
//
// Ledgers and exports of format 1 have no request ids at all. Such a call has the usage of the
// fullest of a relay's replies and the time of the earliest, so twins are never merged.
func Twins(family []*Call) (twins []Twin) {
	byTime, byTokens := map[int64]int{}, map[Tokens]int{}
	for i, c := range family {
		if c.Message != 0 && c.Source == Reply {
			byTime[c.Time.UnixMilli()], byTokens[c.Tokens] = i, i
		}
	}
	bare := -1
	var named []int
	for i, c := range family {
		original, replayed := byTime[c.Time.UnixMilli()]
		if !replayed {
			original, replayed = byTokens[c.Tokens]
		}
		switch {
		case c.Message == 0:
			bare = i
		case c.Source == Subagent && replayed:
			twins = append(twins, Twin{original, i})
		default:
			named = append(named, i)
		}
	}
	if bare < 0 {
		return twins
	}
	best, bestLikeness := -1, 0
	for _, i := range named {
		if l := likeness(family[bare], family[i]); l > bestLikeness {
			best, bestLikeness = i, l
		}
	}
	switch {
	case best < 0:
		return twins
	case family[bare].Tokens.compare(family[best].Tokens) > 0:
		return append(twins, Twin{bare, best})
	}
	return append(twins, Twin{best, bare})
}

// likeness is 0 for calls that cannot be one reply.
func likeness(a, b *Call) (score int) {
	for _, alike := range []bool{a.Tokens == b.Tokens, a.Prompt() == b.Prompt(), a.Time.Equal(b.Time), a.Time.Sub(b.Time).Abs() < longestReply} {
		if score <<= 1; alike {
			score++
		}
	}
	return score
}
