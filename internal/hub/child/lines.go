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

// ReadLines yields each line that is not blank. One past MaxLine becomes a
// short note, where bufio.Scanner would give up on the rest of the stream.
func ReadLines(r io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		reader := bufio.NewReaderSize(r, 32<<10)
		var line []byte
		for {
			part, err := reader.ReadSlice('\n')
			if len(line) <= MaxLine {
				line = append(line, part...)
			}
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			if len(line) > MaxLine {
				line = fmt.Appendf(nil, "(a frame of over %d MiB was left out) %s", MaxLine>>20, line[:200])
			}
			if text := bytes.TrimSpace(line); len(text) > 0 && !yield(string(text)) || err != nil {
				return
			}
			line = line[:0]
		}
	}
}
