package child

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
)

// MaxLine bounds one frame. An image that a tool has read makes the longest, at a few megabytes.
const MaxLine = 32 << 20

// ReadLines is Lines without the offsets.
func ReadLines(r io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range Lines(r) {
			if !yield(line) {
				return
			}
		}
	}
}

// Lines yields each line that is not blank, with its offset. One past MaxLine becomes a
// short note, where bufio.Scanner would give up on the rest of the stream.
func Lines(r io.Reader) iter.Seq2[int64, string] {
	return func(yield func(int64, string) bool) {
		reader := bufio.NewReaderSize(r, 32<<10)
		var line []byte
		for start, end := int64(0), int64(0); ; {
			part, err := reader.ReadSlice('\n')
			end += int64(len(part))
			if len(line) <= MaxLine {
				line = append(line, part...)
			}
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			if len(line) > MaxLine {
				line = fmt.Appendf(nil, "(a frame of over %d MiB was left out) %s", MaxLine>>20, line[:200])
			}
			if text := bytes.TrimSpace(line); len(text) > 0 && !yield(start, string(text)) || err != nil {
				return
			}
			line, start = line[:0], end
		}
	}
}
