package agents

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/lines"
)

// A dialect turns the rows of one file into calls. A file is lines of JSON, perhaps compressed, or
// one row if its name ends in .json. The dialect's exported fields are kept for the next scan.
//
// R is the part of a row that it needs, as for a [jsonwalk.Decoder]. A row's text is
// overwritten later, so a string that is kept in a field has to be cloned.
type dialect[R any] interface {
	// wants looks at a line, or at the start of a long one, that may not be valid. Most lines go no further.
	wants(line []byte) bool
	take(log *jsonLog, row *R)
}

// A jsonLog is one scan of a file.
type jsonLog struct {
	*findings
	path string

	dialect interface{ wants(line []byte) bool }
	take    func(line []byte) (valid bool)
	state   string // set early if the last line is not complete, as that line will come again
	lines   lines.Log
}

// A jsonReader is the [transcript.Reader] of an agent that has a dialect.
type jsonReader[R any] struct {
	findings   *findings
	newDialect func() dialect[R]
	decoder    jsonwalk.Decoder[R]
	row        R
	lines      lines.Reader
	unpacker   unpacker
}

func readerOf[R any](agent string, newDialect func() dialect[R]) func() transcript.Reader {
	return func() transcript.Reader {
		return &jsonReader[R]{findings: newFindings(agent), newDialect: newDialect, decoder: jsonwalk.NewDecoder[R](transcript.MaxCount)}
	}
}

type savedState struct {
	Dialect any
	CRLines bool `json:",omitempty"`
}

func (r *jsonReader[R]) Scan(ctx context.Context, file transcript.File, content io.ReaderAt, from transcript.Position) ([]transcript.Session, transcript.Position, error) {
	d := r.newDialect()
	log := &jsonLog{findings: r.findings, path: file.Path, dialect: d, lines: lines.Log{Content: content}}
	log.take = func(line []byte) bool {
		valid, sound := r.decoder.Decode(line, &r.row)
		if log.unsound = !sound; valid && sound {
			d.take(log, &r.row)
		}
		return valid
	}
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
	return log.results(), transcript.Position{Offset: log.lines.Offset, Damaged: log.lines.Damaged, State: log.state}, err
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
	if line = bytes.TrimSpace(line); len(line) == 0 {
		return true
	}
	wanted := l.dialect.wants(line)
	if wanted && l.take(line) {
		return !l.unsound
	}
	if l.takeRowAtEnd(line) {
		return !l.unsound && !wanted
	}
	return !wanted && line[0] == '{' && line[len(line)-1] == '}'
}

// takeRowAtEnd looks for a row that was appended to one cut short by a crash. All rows of a log begin alike.
func (l *jsonLog) takeRowAtEnd(line []byte) (found bool) {
	const shortRow, usualRow = 120, 1200
	if len(line) <= shortRow {
		return false
	}
	opening := line[:len(`{"id":"`)]
	for at := max(1, len(line)-usualRow); ; at++ {
		i := bytes.Index(line[at:len(line)-shortRow+len(opening)], opening)
		if i < 0 {
			return false
		}
		if at += i; l.dialect.wants(line[at:]) && l.take(line[at:]) {
			return true
		}
	}
}

// Needs keeps a long row whose type is not in its start.
func (l *jsonLog) Needs(start []byte) bool {
	return l.dialect.wants(start) || jsonwalk.Find(start, "type") == ""
}

func (l *jsonLog) Release() {}

// beside is the text of a small file that tells more about the log, or "" if there is none to be read.
func beside(path string) string {
	const limit = 16 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(bytes.TrimPrefix(text, lines.ByteOrderMark))
}
