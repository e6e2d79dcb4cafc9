package transcript

import (
	"bytes"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
)

// rawUsage is a usage object, or one of its iterations, as the API words it.
type rawUsage struct {
	kind, model  []byte
	tokens       Tokens
	splitTold    bool // the cache writes are given by lifetime
	fast, usOnly bool
	iterations   []rawUsage
}

// A usageMemo is the last reply's usage. Each further block of that reply repeats it byte for byte,
// and passing over those saves a tenth of a scan.
type usageMemo struct {
	text  []byte // points into an earlier line: clear it before overwriting that
	usage rawUsage
}

// readReplyUsage is nil for anything but an object.
func (r *row) readReplyUsage(w *jsonwalk.Walker) *rawUsage {
	if w.Peek() != '{' {
		w.Skip()
		return nil
	}
	if r.memo == nil {
		r.memo = new(usageMemo)
	}
	m, start := r.memo, w.At
	if m.text != nil && bytes.HasPrefix(w.Data[start:], m.text) {
		w.At += len(m.text)
		return &m.usage
	}
	m.text, m.usage = nil, rawUsage{iterations: m.usage.iterations[:0]}
	if r.readUsage(w, &m.usage); !w.Failed && !r.badCounter {
		m.text = w.Data[start:w.At]
	}
	return &m.usage
}

func (r *row) readUsage(w *jsonwalk.Walker, u *rawUsage) {
	var written, hour, minutes int64
	for more := w.Enter('{'); more; more = w.Next('{') {
		switch string(w.Key()) {
		case "input_tokens":
			u.tokens.Input = r.count(w)
		case "output_tokens":
			u.tokens.Output = r.count(w)
		case "cache_read_input_tokens":
			u.tokens.CacheRead = r.count(w)
		case "cache_creation_input_tokens":
			written = r.count(w)
		case "cache_creation":
			hour, minutes = r.counts(w, "ephemeral_1h_input_tokens", "ephemeral_5m_input_tokens")
		case "server_tool_use":
			u.tokens.WebSearches, _ = r.counts(w, "web_search_requests", "web_fetch_requests")
		case "speed":
			u.fast = string(w.Text()) == "fast"
		case "inference_geo":
			u.usOnly = string(w.Text()) == "us"
		case "type":
			u.kind = w.Text()
		case "model":
			u.model = w.Text()
		case "iterations":
			for more := w.Enter('['); more; more = w.Next('[') {
				u.iterations = append(u.iterations, rawUsage{})
				r.readUsage(w, &u.iterations[len(u.iterations)-1])
			}
		default:
			w.Skip()
		}
	}
	u.splitTold = hour+minutes > 0
	u.tokens.setCacheWrite(written, hour)
}

// setCacheWrite trusts the flat counter: a gateway can leave the split at zero,
// and a fork can zero the counter and leave the split.
func (t *Tokens) setCacheWrite(written, hour int64) {
	t.CacheWrite1h = min(hour, written)
	t.CacheWrite5m = written - t.CacheWrite1h
}

func (r *row) count(w *jsonwalk.Walker) int64 {
	n, ok := w.Amount(MaxCount)
	r.badCounter = r.badCounter || !ok
	return int64(n)
}

// counts reads two counters of an object.
func (r *row) counts(w *jsonwalk.Walker, firstKey, secondKey string) (first, second int64) {
	for more := w.Enter('{'); more; more = w.Next('{') {
		switch string(w.Key()) {
		case firstKey:
			first = r.count(w)
		case secondKey:
			second = r.count(w)
		default:
			w.Skip()
		}
	}
	return first, second
}
