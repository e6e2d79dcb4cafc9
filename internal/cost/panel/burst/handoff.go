package burst

import (
	"bytes"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
)

// handoffs finds the compactions in a transcript whose summary Burst wrote. Its log does not tell.
type handoffs struct {
	file     tail
	boundary time.Time // set between a compaction and its summary
	found    []gateway.Marker
}

// in returns the Full markers of the transcript at path, reading only what is new.
func (h *handoffs) in(path string) []gateway.Marker {
	if path != h.file.path || h.file.replaced() {
		*h = handoffs{file: tail{path: path}}
	}
	h.file.read(func(line []byte) {
		switch {
		case bytes.Contains(line, []byte(`"compact_boundary"`)) && gjson.GetBytes(line, "subtype").Str == "compact_boundary":
			h.boundary = gjson.GetBytes(line, "timestamp").Time()
		case !h.boundary.IsZero() && gjson.GetBytes(line, "message").Exists():
			if bytes.Contains(line, []byte("compacted by claude-burst")) {
				h.found = append(h.found, gateway.Marker{Step: gateway.Full, Time: h.boundary})
			}
			h.boundary = time.Time{}
		}
	})
	return h.found
}
