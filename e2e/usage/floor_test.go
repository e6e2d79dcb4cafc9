package usage

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// floor times the system calls alone, on every core: a stat of each file, which any later
// report needs, and that with reading each, which a first run needs.
func floor(b *testing.B, projects string) {
	files, _ := transcript.Find(projects)
	root, err := unix.Open(projects, unix.O_DIRECTORY, 0)
	must(b, err)
	defer unix.Close(root)
	names := make([]string, len(files))
	for i, file := range files {
		names[i], err = filepath.Rel(projects, file.Path)
		must(b, err)
	}

	stat := func(_ *[256 << 10]byte, i int) error { return unix.Fstatat(root, names[i], new(unix.Stat_t), 0) }
	read := func(buffer *[256 << 10]byte, i int) error {
		fd, err := unix.Openat(root, names[i], unix.O_RDONLY, 0)
		for at := int64(0); err == nil && at < files[i].Stamp.Size; at += int64(len(buffer)) {
			_, err = unix.Pread(fd, buffer[:], at)
		}
		return errors.Join(err, unix.Close(fd))
	}
	var stats, reads []float64
	for b.Loop() {
		for range 5 {
			start := time.Now()
			must(b, parallel.Each(len(files), 16, stat))
			stats = append(stats, time.Since(start).Seconds()*1000)
			must(b, parallel.Each(len(files), 16, read))
			reads = append(reads, time.Since(start).Seconds()*1000)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(harness.Median(stats), "stat-ms")
	b.ReportMetric(harness.Median(reads), "stat-and-read-ms")
}
