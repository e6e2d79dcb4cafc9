// Package lines reads a long file of lines from its end.
package lines

import (
	"bytes"
	"io"
	"iter"
	"os"
)

// A Line has its newline, unless it is the last and unfinished.
type Line struct {
	Text []byte
	At   int64
}

// Before yields the lines that end at or before an offset, last first.
func Before(file io.ReaderAt, end int64) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		var buffer []byte // what the file holds from start
		for start := end; start > 0 || len(buffer) > 0; {
			if i := bytes.LastIndexByte(buffer[:max(0, len(buffer)-1)], '\n'); i >= 0 || start == 0 {
				if !yield(Line{buffer[i+1:], start + int64(i+1)}, nil) {
					return
				}
				buffer = buffer[:i+1]
				continue
			}
			more := make([]byte, min(start, max(32<<10, int64(len(buffer)))))
			start -= int64(len(more))
			if _, err := file.ReadAt(more, start); err != nil {
				yield(Line{}, err)
				return
			}
			buffer = append(more, buffer...)
		}
	}
}

// Backward yields a file's finished lines, last first. One that cannot be read has none.
func Backward(path string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		end, _ := file.Seek(0, io.SeekEnd)
		for line, err := range Before(file, end) {
			if err != nil || bytes.HasSuffix(line.Text, []byte("\n")) && !yield(line) {
				return
			}
		}
	}
}
