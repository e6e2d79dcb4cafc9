package panel

import (
	"encoding/json"
	"os"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
)

// A modReading is what the mod passes on from inside Claude Code.
type modReading struct {
	Session    string
	Columns    int
	MeasuredAt int64 // when the limits last moved, in Unix milliseconds
	Usage      struct {
		Context struct {
			Window    int64
			Breakdown struct {
				MaxTokens            int64
				AutoCompactThreshold int64
			}
		}
		Cost        struct{ USD float64 }
		RateLimits  []limits.Limit
		PromptCache struct {
			ExpiresAt     int64
			TTL           string
			RecacheTokens int64
		}
	}
}

// readModReading fails while the mod is halfway through a write; the rest of the write is another change.
func readModReading(path string) (r modReading, ok bool) {
	data, err := os.ReadFile(path)
	return r, err == nil && json.Unmarshal(data, &r) == nil
}
