package panel

import (
	"encoding/json"
	"os"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/plan"
)

// A report is what the mod passes on from inside Claude Code.
type report struct {
	Session    string
	Columns    int
	MeasuredAt int64 // when the limits last moved, in Unix milliseconds
	Usage      struct {
		Context struct {
			Window    int64
			Breakdown struct {
				MaxTokens            int64
				AutoCompactThreshold int64
				Model                string
			}
		}
		RateLimits  []plan.Limit
		PromptCache struct {
			ExpiresAt     int64
			TTL           string
			RecacheTokens int64
		}
	}
}

// readReport fails while the mod is halfway through a write; the rest of the write is another change.
func readReport(path string) (r report, ok bool) {
	data, err := os.ReadFile(path)
	return r, err == nil && json.Unmarshal(data, &r) == nil
}

// A fileWatch notices changes by size and time, which costs less than any way of being told.
type fileWatch struct {
	path     string
	size     int64
	modified time.Time
}

// changed reports whether the file at path differs from the last one asked about.
func (w *fileWatch) changed(path string) bool {
	now := fileWatch{path: path}
	if info, err := os.Stat(path); err == nil {
		now.size, now.modified = info.Size(), info.ModTime()
	}
	before := *w
	*w = now
	return now != before
}
