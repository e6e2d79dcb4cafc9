// Package lines reads a log line by line from where the last read stopped, in memory that does not grow with the log.
package lines

import (
	"bytes"
	"context"
	"io"
	"slices"
)

const (
	// MaxSize is the longest line that is held whole, in bytes.
	MaxSize = 256 << 20
	// bufferSize keeps the bytes just read in the processor's cache.
	bufferSize = 256 << 10
)

// ByteOrderMark is what some editors put before the first line.
var ByteOrderMark = []byte("\ufeff")

// A Handler is given the lines, which are good until its Release is called.
type Handler interface {
	// Line is false for a damaged line. The last one is not complete: it lacks its ending, and the next read has it again.
	Line(line []byte, complete bool) bool
	// Needs is false if the start of a long line shows that the line is of no use.
	Needs(start []byte) bool
	Release()
}

// A Log is a file and a place in it.
type Log struct {
	Content io.ReaderAt
	Offset  int64 // of the line being handled, and then just after the last complete one
	Damaged int64
	CRLines bool // an editor has saved the file with CR alone between its lines
}

// ReadAt gives every line an LF.
func (l *Log) ReadAt(text []byte, offset int64) (int, error) {
	n, err := l.Content.ReadAt(text, offset)
	for i := 0; l.CRLines && i < n; i++ {
		if text[i] == '\r' {
			text[i] = '\n'
		}
	}
	return n, err
}

// A Reader reuses its memory from log to log. The zero value is ready to use.
type Reader struct{ buffer []byte }

// Read goes to the end of the log.
func (r *Reader) Read(ctx context.Context, l *Log, h Handler) error {
	if r.buffer == nil {
		r.buffer = make([]byte, bufferSize)
	}
	buffer := r.buffer
	held := 0         // bytes of an unfinished line at the start of buffer
	var dropped int64 // bytes of that line that were let go, as it will not be parsed
	var tooLong bool
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		h.Release()
		n, err := l.ReadAt(buffer[held:min(len(buffer), held+bufferSize)], l.Offset+dropped+int64(held))
		if l.Offset == 0 && !l.CRLines && hasCRLines(buffer[max(held-1, 0):held+n]) {
			l.CRLines = true
			return r.Read(ctx, l, h)
		}
		rest, searched := buffer[:held+n], held
		for {
			end := bytes.IndexByte(rest[searched:], '\n')
			if end < 0 {
				break
			}
			end += searched
			if tooLong || dropped == 0 && !h.Line(bytes.TrimPrefix(rest[:end], ByteOrderMark), true) {
				l.Damaged++
			}
			l.Offset += dropped + int64(end) + 1
			rest, searched, dropped, tooLong = rest[end+1:], 0, 0, false
		}
		if err == io.EOF {
			if dropped == 0 && len(rest) > 0 {
				h.Line(bytes.TrimPrefix(rest, ByteOrderMark), false)
			}
			return nil
		}
		if err != nil {
			return err
		}

		h.Release()
		if searched == 0 {
			copy(buffer, rest)
		}
		held = len(rest)
		if dropped == 0 && held == len(buffer) {
			needed := h.Needs(buffer)
			if needed && held < MaxSize {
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
