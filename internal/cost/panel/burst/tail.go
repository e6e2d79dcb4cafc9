package burst

import (
	"bufio"
	"io"
	"os"
)

// A tail reads the lines that a file has gained.
type tail struct {
	path   string
	seen   os.FileInfo
	offset int64
}

// replaced reports whether what was read is no longer the start of the file.
func (t *tail) replaced() bool {
	info, err := os.Stat(t.path)
	return t.seen != nil && err == nil && (!os.SameFile(info, t.seen) || info.Size() < t.offset)
}

// head is the start of the file, or empty if that cannot be read.
func (t *tail) head(size int) (string, os.FileInfo) {
	f, err := os.Open(t.path)
	if err != nil {
		return "", nil
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", nil
	}
	text := make([]byte, size)
	n, _ := io.ReadFull(f, text)
	return string(text[:n]), info
}

// read visits each new whole line. A file that cannot be read has none.
func (t *tail) read(visit func(line []byte)) {
	info, err := os.Stat(t.path)
	if err != nil || info.Size() <= t.offset {
		return
	}
	f, err := os.Open(t.path)
	if err != nil {
		return
	}
	defer f.Close()
	t.seen = info
	lines := bufio.NewReaderSize(io.NewSectionReader(f, t.offset, info.Size()-t.offset), 64<<10)
	for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
		t.offset += int64(len(line))
		visit(line)
	}
}
