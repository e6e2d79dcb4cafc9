package walk

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// A Handle is an open directory or file. The kernel finds a name from a directory much
// sooner than from the root, and an os.File would double the calls that a small file takes.
type Handle int

// Open opens a directory.
func Open(dir string) (Handle, error) { return Handle(unix.AT_FDCWD).open(dir, unix.O_DIRECTORY) }

// OpenFile opens a file in a directory. It does not wait, should the name have just become a pipe's.
func (h Handle) OpenFile(name string) (Handle, error) { return h.open(name, unix.O_NONBLOCK) }

func (h Handle) open(name string, flags int) (Handle, error) {
	fd, err := retry(func() (int, error) { return unix.Openat(int(h), name, unix.O_RDONLY|unix.O_CLOEXEC|flags, 0) })
	return Handle(fd), err
}

// Close has no error to tell, as nothing was written.
func (h Handle) Close() { unix.Close(int(h)) }

// Read is pread: it gives 0 at the end.
func (h Handle) Read(text []byte, offset int64) (int, error) {
	return retry(func() (int, error) { return unix.Pread(int(h), text, offset) })
}

func (h Handle) stat(name string) (stamp Stamp, kind uint32, err error) {
	var stat unix.Stat_t
	_, err = retry(func() (int, error) { return 0, unix.Fstatat(int(h), name, &stat, 0) })
	return Stamp{Size: stat.Size, Inode: stat.Ino, Changed: stat.Ctim.Nano()}, uint32(stat.Mode) & unix.S_IFMT, err
}

func (h Handle) readDir(name string) ([]fs.DirEntry, error) {
	fd, err := h.open(name, unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	dir := os.NewFile(uintptr(fd), name)
	defer dir.Close()
	return dir.ReadDir(-1)
}

// retry does what package os does: on a network file system, the runtime's own signals interrupt calls.
func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != unix.EINTR {
			return n, err
		}
	}
}
