package agents

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/lines"
)

// A dialect turns the rows of one file into calls. A file is lines of JSON, perhaps compressed, or
// one row if its name ends in .json. The dialect's exported fields are kept for the next scan.
//
// A row's text is overwritten later, so a string that is kept in a field has to be cloned.
type dialect interface {
	// wants looks at a row, or at the start of a long one, that may not be valid. Most rows go no further.
	wants(row string) bool
	take(log *jsonLog, row gjson.Result)
}

// A jsonLog is one scan of a file.
type jsonLog struct {
	findings
	path string

	dialect dialect
	state   string // set early if the last line is not complete, as that line will come again
	lines   lines.Log
}

// A jsonReader is the [transcript.Reader] of an agent that has a dialect.
type jsonReader struct {
	agent      string
	newDialect func() dialect
	lines      lines.Reader
	unpacker   unpacker
}

func readerOf(agent string, newDialect func() dialect) func() transcript.Reader {
	return func() transcript.Reader { return &jsonReader{agent: agent, newDialect: newDialect} }
}

type savedState struct {
	Dialect dialect
	CRLines bool `json:",omitempty"`
}

func (r *jsonReader) Scan(ctx context.Context, file transcript.File, content io.ReaderAt, from transcript.Position) ([]transcript.Session, transcript.Position, error) {
	log := &jsonLog{findings: newFindings(r.agent), path: file.Path, dialect: r.newDialect(), lines: lines.Log{Content: content}}
	if saved := (savedState{Dialect: log.dialect}); from.Offset > 0 && json.Unmarshal([]byte(from.State), &saved) == nil {
		log.lines = lines.Log{Content: content, Offset: from.Offset, Damaged: from.Damaged, CRLines: saved.CRLines}
	}
	var err error
	switch {
	case strings.HasSuffix(file.Path, ".json"):
		err = log.readWhole(content, file.Stamp.Size)
	case strings.HasSuffix(file.Path, ".zst"):
		log.lines.Content = r.unpacker.open(content)
		err = r.lines.Read(ctx, &log.lines, log)
		log.lines.Offset = 0
	default:
		err = r.lines.Read(ctx, &log.lines, log)
		log.save()
	}
	return log.sessions, transcript.Position{Offset: log.lines.Offset, Damaged: log.lines.Damaged, State: log.state}, err
}

func (l *jsonLog) readWhole(content io.ReaderAt, size int64) error {
	if size > lines.MaxSize {
		return fmt.Errorf("the file is larger than %d MiB", lines.MaxSize>>20)
	}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := text.ReadFrom(io.NewSectionReader(content, 0, lines.MaxSize)); err != nil {
		return err
	}
	if !l.Line(bytes.TrimPrefix(text.Bytes(), lines.ByteOrderMark), true) {
		l.lines.Damaged++
	}
	return nil
}

func (l *jsonLog) save() {
	if l.state == "" {
		text, _ := json.Marshal(savedState{l.dialect, l.lines.CRLines}) // a dialect has plain fields only
		l.state = string(text)
	}
}

// Line is false for a row that could have held a call and cannot be read.
func (l *jsonLog) Line(line []byte, complete bool) bool {
	if !complete {
		l.save()
	}
	line = bytes.TrimSpace(line)
	row := view(line)
	if len(row) == 0 {
		return true
	}
	wanted := l.dialect.wants(row)
	if wanted && gjson.Valid(row) {
		return l.take(row)
	}
	if second := l.rowAtEnd(row); second != "" {
		return l.take(second) && !wanted
	}
	return !wanted && row[0] == '{' && row[len(row)-1] == '}'
}

func (l *jsonLog) take(row string) (sound bool) {
	l.unsound = false
	l.dialect.take(l, gjson.Parse(row))
	return !l.unsound
}

// rowAtEnd finds a row that was appended to one cut short by a crash. All rows of a log begin alike.
func (l *jsonLog) rowAtEnd(line string) string {
	const usualRow = 1500
	opening := line[:min(len(line), len(`{"id":"`))]
	for rest := line[max(1, len(line)-usualRow):]; ; rest = rest[1:] {
		i := strings.Index(rest, opening)
		if i < 0 {
			return ""
		}
		if rest = rest[i:]; l.dialect.wants(rest) && gjson.Valid(rest) {
			return rest
		}
	}
}

// Needs keeps a long row whose type is not in its start.
func (l *jsonLog) Needs(start []byte) bool {
	return l.dialect.wants(view(start)) || !gjson.Get(view(start), "type").Exists()
}

func (l *jsonLog) Release() {}

// view spares a copy of every line, which would take as long as all the rest of a scan.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// beside is the text of a small file that tells more about the log, or "" if there is none to be read.
func beside(path string) string {
	const limit = 16 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(bytes.TrimPrefix(text, lines.ByteOrderMark))
}
