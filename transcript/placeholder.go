package transcript

import (
	"bytes"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
)

const (
	// A token is about four bytes of text, and almost never ten.
	mostBytesPerToken = 10
	// A stream opens with a count below this, which a stream that fails keeps, though its row says that it ended.
	openingCount = 10
)

// hasPlaceholder is whether a reply holds more than its output tokens can. The count is then the one
// that the stream opened with, as after an interruption, or where a version never wrote the last one.
func (r *row) hasPlaceholder() bool {
	output := r.usage.tokens.Output
	most := output * mostBytesPerToken
	if len(r.stopReason) > 0 {
		if output >= openingCount {
			return false
		}
		most = openingCount * mostBytesPerToken
	}
	if int64(len(r.content)) <= most {
		return false
	}
	var written int
	w := &jsonwalk.Walker{Data: r.content}
	for more := w.Enter('['); more; more = w.Next('[') {
		for more := w.Enter('{'); more; more = w.Next('{') {
			key := w.Key()
			start := w.At
			// Signatures, and what the server's own tools found, are not output.
			if w.Skip(); string(key) == "text" || string(key) == "thinking" || string(key) == "input" {
				written += unescapedLength(r.content[start:w.At])
			}
		}
	}
	return int64(written) > most
}

// unescapedLength is about that of the text in a JSON value, and never more.
func unescapedLength(value []byte) int {
	return len(value) - len(`""`) - bytes.Count(value, []byte(`\`)) - 4*bytes.Count(value, []byte(`\u`))
}
