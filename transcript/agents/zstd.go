package agents

import (
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
)

const (
	// maxUnpacked is the most that a compressed log may hold, far above any real one.
	maxUnpacked = 8 << 30
	// maxWindow is as in the zstd command.
	maxWindow = 128 << 20
)

// An unpacker is the content of a zstd file, for a caller that reads it in order from the start.
type unpacker struct {
	decoder *zstd.Decoder
	packed  io.ReaderAt
}

func (u *unpacker) open(packed io.ReaderAt) io.ReaderAt {
	u.packed = packed
	return u
}

func (u *unpacker) ReadAt(text []byte, offset int64) (n int, err error) {
	if u.decoder == nil {
		// With no goroutines of its own, it needs no closing.
		if u.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)); err != nil {
			return 0, err
		}
	}
	if offset > maxUnpacked {
		return 0, fmt.Errorf("the file unpacks to more than %d GiB", maxUnpacked>>30)
	}
	if offset == 0 {
		err = u.decoder.Reset(io.NewSectionReader(u.packed, 0, math.MaxInt64))
	}
	// Unlike io.ReadFull, this tells a file that was cut short from one that has ended.
	for n < len(text) && err == nil {
		var more int
		more, err = u.decoder.Read(text[n:])
		n += more
	}
	return n, err
}
