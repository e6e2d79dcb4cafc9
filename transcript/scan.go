package transcript

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/lines"
)

// MaxLineSize is the longest line that is read for a call, in bytes. A longer
// one counts as damaged, unless its start shows that it holds no call.
const MaxLineSize = lines.MaxSize

// A Scanner finds billed calls in transcripts. The zero value is ready to use.
// It reuses its memory from file to file, so each goroutine needs its own.
type Scanner struct {
	current      fileScan
	lines        lines.Reader
	behind       [8 << 10]byte // for a look back from the current line
	row, wrapped row
	memo         usageMemo
	lastID       identity
	lastRequest  identity
	spare        []Call // collects the calls of the file's own session
	names        map[string]string
	callAt       map[uint64]int
	matched      Place // the last directory that encoded to its folder
}

// Scan reads file from a position to its end, and returns what it found for each
// session that the rows name, with each call once, and the position to continue from.
// An unterminated last line counts if it is valid, and is read again by the next scan.
//
// If reading fails or ctx ends, the results hold all up to that point.
func (s *Scanner) Scan(ctx context.Context, file File, content io.ReaderAt, from Position) ([]Session, Position, error) {
	if s.callAt == nil {
		s.callAt = map[uint64]int{}
	}
	s.row.memo, s.wrapped.memo = &s.memo, &s.memo
	f := &s.current
	*f = fileScan{Scanner: s, Log: lines.Log{Content: content, Offset: from.Offset, Damaged: from.Damaged}, file: file}
	f.restore(from.State)
	f.settled = f.Directory != "" && f.matchesFolder(f.Directory)
	err := s.lines.Read(ctx, &f.Log, f)
	return f.results(), Position{f.Offset, f.Damaged, f.state()}, err
}

// A fileScan is the state of one call of Scan.
type fileScan struct {
	*Scanner
	lines.Log
	Directory string // so far; see [Directory]
	SentModel string // of the recorded request whose answer comes next
	file      File
	settled   bool // Directory matches the folder, so no later row can change it
	sessions  []Session
	others    map[string]int // indices of all but the first, which most files have alone
	// The result of the last search backwards for a time, and the offset it began at.
	knownTime   time.Time
	knownOffset int64
}

// state is what the next scan has to know, for a [Position].
func (f *fileScan) state() string {
	ending := "\n"
	if f.CRLines {
		ending = "\r"
	}
	return ending + f.SentModel + "\x00" + f.Directory
}

func (f *fileScan) restore(state string) {
	if state != "" {
		f.CRLines = state[0] == '\r'
		f.SentModel, f.Directory, _ = strings.Cut(state[1:], "\x00")
	}
}

func (f *fileScan) Needs(start []byte) bool {
	return f.wantsDirectory() || f.row.read(start, false) != irrelevant
}

func (f *fileScan) Release() { f.memo.text = nil }

// wantsDirectory is whether rows must be read whole, as cwd comes near their end.
func (f *fileScan) wantsDirectory() bool { return !f.settled && f.file.Main }

// Line is false for a line that could have held a call and cannot be read.
func (f *fileScan) Line(line []byte, _ bool) bool {
	suspect := endsLikeReply(line)
	whole := suspect || f.wantsDirectory()
	switch f.row.read(line, whole) {
	case valid:
		f.noteDirectory(f.row.cwd)
		return f.takeRow()
	case invalid:
		return len(bytes.TrimSpace(line)) == 0 || whole && !suspect && f.row.read(line, false) == irrelevant
	}
	return true
}

// endsLikeReply catches a reply that was appended to a row cut short by a crash,
// whose start says that it holds no call. It looks for the end of a reply's "requestRef":
// every line is searched, and a rare first byte makes that nearly free.
func endsLikeReply(line []byte) bool {
	return bytes.Contains(line[max(0, len(line)-1024):], []byte(`Ref":`))
}

// timeBefore is the last timestamp in the lines before the current one, or zero.
// Few rows need it, so it goes back to the file, and other rows can stay unread.
func (f *fileScan) timeBefore() time.Time {
	var earlier row
	end, window := f.Offset, int64(2<<10)
	floor := f.knownOffset
	f.knownOffset = end
	for end > floor && window <= MaxLineSize {
		start := max(floor, end-window)
		text := f.behind[:]
		if end-start > int64(len(text)) {
			text = make([]byte, end-start)
		}
		text = text[:end-start]
		if n, _ := f.ReadAt(text, start); n < len(text) {
			break
		}
		for len(text) > 0 {
			cut := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
			if cut == 0 && start > floor {
				break
			}
			if earlier.read(bytes.TrimPrefix(text[cut:], lines.ByteOrderMark), true) == valid {
				if at, ok := parseTime(earlier.timestamp); ok {
					f.knownTime = at
					return at
				}
			}
			text = text[:cut]
		}
		if start+int64(len(text)) == end {
			window *= 4
		}
		end = start + int64(len(text))
	}
	return f.knownTime
}
