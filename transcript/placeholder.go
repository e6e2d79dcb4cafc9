package transcript

import "github.com/tidwall/gjson"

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
	var written int64
	// Signatures, and what the server's own tools found, are not output.
	gjson.ParseBytes(r.content).ForEach(func(_, block gjson.Result) bool {
		block.ForEach(func(key, value gjson.Result) bool {
			if key.Str == "text" || key.Str == "thinking" || key.Str == "input" {
				written += int64(len(value.String()))
			}
			return true
		})
		return true
	})
	return written > most
}
