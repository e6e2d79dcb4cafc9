package transcript

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"time"
)

const (
	// MaxLineSize is the longest line that is read for a call, in bytes. A longer
	// one counts as damaged, unless its start shows that it holds no call.
	MaxLineSize = 256 << 20
	// bufferSize keeps the bytes just read in the processor's cache.
	bufferSize = 256 << 10
)

var byteOrderMark = []byte("\ufeff")

// A scanState is what a [Position]'s State holds for Claude Code.
type scanState struct {
	Directory string // so far; see [Directory]
	SentModel string // of the recorded request whose answer comes next
	CRLines   bool   // an editor has saved the file with CR alone between its lines
}

func (s scanState) String() string {
	ending := "\n"
	if s.CRLines {
		ending = "\r"
	}
	return ending + s.SentModel + "\x00" + s.Directory
}

func parseScanState(text string) (s scanState) {
	if text != "" {
		s.CRLines = text[0] == '\r'
		s.SentModel, s.Directory, _ = strings.Cut(text[1:], "\x00")
	}
	return s
}

// A Scanner finds billed calls in transcripts. The zero value is ready to use.
// It reuses its memory from file to file, so each goroutine needs its own.
type Scanner struct {
	buffer       []byte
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
	if s.buffer == nil {
		s.buffer, s.callAt = make([]byte, bufferSize), map[uint64]int{}
	}
	s.row.memo, s.wrapped.memo = &s.memo, &s.memo
	f := &fileScan{Scanner: s, Position: from, scanState: parseScanState(from.State), file: file, content: content}
	f.settled = f.Directory != "" && f.matchesFolder(f.Directory)
	err := f.readLines(ctx)
	f.State = f.scanState.String()
	return f.results(), f.Position, err
}

// A fileScan is the state of one call of Scan.
type fileScan struct {
	*Scanner
	Position
	scanState
	file     File
	content  io.ReaderAt
	settled  bool // Directory matches the folder, so no later row can change it
	sessions []Session
	others   map[string]int // indices of all but the first, which most files have alone
	// The result of the last search backwards for a time, and the offset it began at.
	knownTime   time.Time
	knownOffset int64
}

func (f *fileScan) readLines(ctx context.Context) error {
	buffer := f.buffer
	held := 0         // bytes of an unfinished line at the start of buffer
	var dropped int64 // bytes of that line that were let go, as it will not be parsed
	var tooLong bool
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.memo.text = nil
		n, err := f.readAt(buffer[held:min(len(buffer), held+bufferSize)], f.Offset+dropped+int64(held))
		if f.Offset == 0 && !f.CRLines && hasCRLines(buffer[max(held-1, 0):held+n]) {
			f.CRLines = true
			return f.readLines(ctx)
		}
		rest, searched := buffer[:held+n], held
		for {
			end := bytes.IndexByte(rest[searched:], '\n')
			if end < 0 {
				break
			}
			end += searched
			if tooLong || dropped == 0 && !f.readLine(rest[:end]) {
				f.Damaged++
			}
			f.Offset += dropped + int64(end) + 1
			rest, searched, dropped, tooLong = rest[end+1:], 0, 0, false
		}
		if err == io.EOF {
			if dropped == 0 {
				f.readLine(rest)
			}
			return nil
		}
		if err != nil {
			return err
		}

		f.memo.text = nil
		if searched == 0 {
			copy(buffer, rest)
		}
		held = len(rest)
		if dropped == 0 && held == len(buffer) {
			needed := f.wantsDirectory() || f.row.read(buffer, false) != irrelevant
			if needed && held < MaxLineSize {
				buffer = slices.Grow(buffer, held)[:2*held]
				continue
			}
			tooLong = needed
		} else if dropped == 0 {
			continue
		}
		dropped, held = dropped+int64(held), 0
	}
}

// hasCRLines is whether a second row begins within the first line of text.
func hasCRLines(text []byte) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.Contains(line, []byte("\r{"))
}

// readAt gives every line an LF.
func (f *fileScan) readAt(text []byte, offset int64) (int, error) {
	n, err := f.content.ReadAt(text, offset)
	for i := 0; f.CRLines && i < n; i++ {
		if text[i] == '\r' {
			text[i] = '\n'
		}
	}
	return n, err
}

// wantsDirectory is whether rows must be read whole, as cwd comes near their end.
func (f *fileScan) wantsDirectory() bool { return !f.settled && f.file.Main }

// readLine is false for a line that could have held a call and cannot be read.
func (f *fileScan) readLine(line []byte) bool {
	line = bytes.TrimPrefix(line, byteOrderMark)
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
		lines := f.behind[:]
		if end-start > int64(len(lines)) {
			lines = make([]byte, end-start)
		}
		lines = lines[:end-start]
		if n, _ := f.readAt(lines, start); n < len(lines) {
			break
		}
		for len(lines) > 0 {
			cut := bytes.LastIndexByte(lines[:len(lines)-1], '\n') + 1
			if cut == 0 && start > floor {
				break
			}
			if earlier.read(bytes.TrimPrefix(lines[cut:], byteOrderMark), true) == valid {
				if at, ok := parseTime(earlier.timestamp); ok {
					f.knownTime = at
					return at
				}
			}
			lines = lines[:cut]
		}
		if start+int64(len(lines)) == end {
			window *= 4
		}
		end = start + int64(len(lines))
	}
	return f.knownTime
}
