package ledger

import (
	"bytes"
	"io"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

// smallFile is the size up to which a file is read in one go.
const smallFile = 32 << 10

// A content is an open transcript, up to the size in its stamp. What was appended since
// changes the stamp, and is read next time. A small file takes three system calls.
type content struct {
	file   walk.Handle
	size   int64
	whole  []byte // of a small file
	memory [smallFile]byte
}

func (c *content) open(dir walk.Handle, entry *walk.Entry) (err error) {
	c.size, c.whole = entry.Stamp.Size, nil
	if c.file, err = dir.OpenFile(entry.Name); err == nil && c.size <= smallFile {
		// After a failure, the scan tries again and reports it.
		if n, err := c.ReadAt(c.memory[:], 0); err == nil || err == io.EOF {
			c.whole = c.memory[:n]
		}
	}
	return err
}

func (c *content) close() { c.file.Close() }

func (c *content) ReadAt(text []byte, offset int64) (n int, err error) {
	if c.whole != nil {
		return bytes.NewReader(c.whole).ReadAt(text, offset)
	}
	for wanted := int(min(int64(len(text)), c.size-offset)); n < wanted; {
		more, err := c.file.Read(text[n:wanted], offset+int64(n))
		if err != nil {
			return n, err
		}
		if n += more; more == 0 {
			break
		}
	}
	if n < len(text) {
		return n, io.EOF
	}
	return n, nil
}
