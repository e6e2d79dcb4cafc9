package ledger

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/codec"
)

// A line is a JSON object whose first member is the CRC-32 of all that follows that member's comma:
//
//	{"crc":"5d1f09c2","folder":"/home/dev/.claude/projects","name":"default","session":{"agent":"claude","id":"…","calls":[{…}]}}
//
// It has at most one call, so damage to it costs no more. Members that a reader does not know are passed over.
const (
	lineStart  = `{"crc":"`
	sealLength = len(lineStart) + 2*crc32.Size + len(`",`)
)

// A finding is some of what is known about a session.
type finding struct {
	origin
	Session *transcript.Session `json:"session"`
}

var findingCodec, callCodec = codec.For[finding](), codec.For[transcript.Call]()

// appendLine appends the line for the object, which must not be empty, that encode appends.
func appendLine(text []byte, encode func([]byte) []byte) []byte {
	start := len(text)
	text = encode(append(text, lineStart+`00000000"`...))
	text[start+sealLength-1] = ',' // in place of the object's own brace
	sum := checksum(text[start:])
	copy(text[start+len(lineStart):], sum[:])
	return append(text, '\n')
}

func appendObject(text []byte, object any) []byte {
	encoded, _ := json.Marshal(object) // the package's own structs always encode
	return appendLine(text, func(text []byte) []byte { return append(text, encoded...) })
}

// appendFinding writes a line for each call. The first has the session's other facts. They bear on
// the price and the project of the other calls, so they have a line of their own as well.
func appendFinding(text []byte, f finding, calls []*transcript.Call) []byte {
	part := *f.Session
	part.Calls, f.Session = nil, &part
	if len(calls) != 1 || part.CostState != nil || part.Forked || len(part.Refusals) > 0 {
		text = appendLine(text, func(text []byte) []byte { return findingCodec.AppendJSON(text, &f) })
	}
	var shared []byte // all that comes before the call
	for i, call := range calls {
		text = appendLine(text, func(text []byte) []byte {
			if start := len(text); i < 2 {
				text = findingCodec.AppendJSON(text, &f)
				text = append(text[:len(text)-len("}}")], `,"calls":[`...)
				shared, part = text[start:], transcript.Session{Agent: part.Agent, ID: part.ID}
			} else {
				text = append(text, shared...)
			}
			return append(callCodec.AppendJSON(text, call), "]}}"...)
		})
	}
	return text
}

// appendSession is [appendFinding] with all the session's calls.
func appendSession(text []byte, from origin, s *transcript.Session) []byte {
	calls := make([]*transcript.Call, len(s.Calls))
	for i := range calls {
		calls[i] = &s.Calls[i]
	}
	return appendFinding(text, finding{from, s}, calls)
}

func checksum(line []byte) (digits [2 * crc32.Size]byte) {
	var sum [crc32.Size]byte
	binary.BigEndian.PutUint32(sum[:], crc32.ChecksumIEEE(line[sealLength:]))
	hex.Encode(digits[:], sum[:])
	return digits
}

func isSound(line []byte) bool {
	if len(line) <= sealLength {
		return false
	}
	sum := checksum(line)
	return string(line[:sealLength]) == lineStart+string(sum[:])+`",`
}

// soundLines gives the lines of text that are as they were written, without their ends, and counts the others.
func soundLines(text []byte) (sound [][]byte, damaged int) {
	for line := range bytes.Lines(text) {
		if line = bytes.Trim(bytes.TrimPrefix(line, []byte("\ufeff")), " \t\r\n"); isSound(line) {
			sound = append(sound, line)
		} else if len(line) > 0 {
			damaged++
			// Damage to a line's end joins it to its neighbours.
			for start := 0; start >= 0; line = line[:max(start, 0)] {
				start = bytes.LastIndex(line, []byte(lineStart))
				if inner := line[max(start, 0):]; isSound(inner[:bytes.LastIndexByte(inner, '}')+1]) {
					sound = append(sound, inner[:bytes.LastIndexByte(inner, '}')+1])
				}
			}
		}
	}
	return sound, damaged
}

// parseFindings gives a nil Session for a line of another kind.
func parseFindings(lines [][]byte) []finding {
	found := make([]finding, len(lines))
	parallel.Do(len(lines), 256, func(i int) {
		if json.Unmarshal(lines[i], &found[i]) != nil {
			found[i].Session = nil
		}
	})
	return found
}
