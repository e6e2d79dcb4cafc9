package ledger

import (
	"bytes"
	"io"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// smallFile is the size up to which a file is read in one go.
const smallFile = 32 << 10

// A content is an open transcript, up to the size in its stamp. What was appended since
// changes the stamp, and is read next time. A small file takes three system calls,
// where an os.File would take twice as many and twice as long.
type content struct {
	file   *transcript.File
	fd     int
	whole  []byte // of a small file
	memory [smallFile]byte
	// The last file's directory stays open, as the kernel finds a name in it sooner than a path.
	dir   string
	dirFD int
}

func (c *content) open(file *transcript.File) (err error) {
	c.file, c.whole = file, nil
	dir, name := filepath.Split(file.Path)
	if dir != c.dir {
		c.leaveDirectory()
		if c.dirFD, err = openAt(unix.AT_FDCWD, dir); err == nil {
			c.dir = dir
		}
	}
	if err == nil {
		c.fd, err = openAt(c.dirFD, name)
	}
	if err != nil {
		return &fs.PathError{Op: "open", Path: file.Path, Err: err}
	}
	if file.Stamp.Size <= smallFile {
		// After a failure, the scan tries again and reports it.
		if n, err := c.ReadAt(c.memory[:], 0); err == nil || err == io.EOF {
			c.whole = c.memory[:n]
		}
	}
	return nil
}

func (c *content) close() { unix.Close(c.fd) }

func (c *content) leaveDirectory() {
	if c.dir != "" {
		unix.Close(c.dirFD)
		c.dir = ""
	}
}

// openAt does not wait, should the name have just become a pipe's.
func openAt(dirFD int, name string) (fd int, err error) {
	for err = unix.EINTR; err == unix.EINTR; {
		fd, err = unix.Openat(dirFD, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	}
	return fd, err
}

func (c *content) ReadAt(text []byte, offset int64) (n int, err error) {
	if c.whole != nil {
		return bytes.NewReader(c.whole).ReadAt(text, offset)
	}
	for wanted := int(min(int64(len(text)), c.file.Stamp.Size-offset)); n < wanted; {
		more, err := unix.Pread(c.fd, text[n:wanted], offset+int64(n))
		switch {
		case err == unix.EINTR:
		case err != nil:
			return n, &fs.PathError{Op: "read", Path: c.file.Path, Err: err}
		case more == 0:
			return n, io.EOF
		default:
			n += more
		}
	}
	if n < len(text) {
		return n, io.EOF
	}
	return n, nil
}
