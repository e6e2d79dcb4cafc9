package burst

import (
	"bytes"
	"encoding/gob"
	"os"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const (
	checkpointFormat = 1
	// checkpointEvery is how many bytes the log gains before a checkpoint is renewed.
	checkpointEvery = 256 << 10
	// headSize covers the first request's time and id, which tell one log file from the next.
	headSize = 256
)

// A checkpoint is the secondary's requests up to Offset in the file that begins with Head. It spares
// each message's hook, a new process, the reading of 60 MiB. Any trouble with it costs only time.
type checkpoint struct {
	Format    int
	Head      string
	Offset    int64
	Secondary map[string][]request
}

// resume goes on from the checkpoint, unless the log has been rotated or cut since.
// A followed session's compactions are not in it.
func (l *log) resume() bool {
	if len(l.followed) > 0 {
		return false
	}
	head, info := l.file.head(headSize)
	l.head = head
	var c checkpoint
	data, _ := os.ReadFile(l.checkpointFile)
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&c) != nil || c.Format != checkpointFormat || head == "" || c.Head != head || c.Offset > info.Size() {
		return false
	}
	l.file.seen, l.file.offset, l.saveAt = info, c.Offset, c.Offset+checkpointEvery
	if c.Secondary != nil {
		l.secondary = c.Secondary
	}
	return true
}

// saveIfDue uses the head from before the reading, so a rotation in the midst of it voids the checkpoint.
func (l *log) saveIfDue() {
	if l.head == "" || l.file.offset < l.saveAt {
		return
	}
	l.saveAt = l.file.offset + checkpointEvery
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(checkpoint{checkpointFormat, l.head, l.file.offset, l.secondary}) == nil {
		_ = textfile.WritePrivate(l.checkpointFile, data.Bytes())
	}
}
