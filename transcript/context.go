package transcript

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// A Reading is the size of a session's context at one moment.
type Reading struct {
	// Context is all that a call sent: input, cache writes and cache reads. After a
	// compaction it is the size of what was kept, or 0 if that is unknown.
	Context int64  `json:"context"`
	Output  int64  `json:"output"`
	Model   string `json:"model,omitempty"` // empty if the frame does not name it
	// Compacted is set when every earlier reading has become out of date.
	Compacted bool `json:"compacted,omitempty"`
}

// ReadContext reads a transcript row, or a frame of Claude Code's stream-json
// output. It is true only for a compaction, or for the complete account of one
// call in the main conversation. Otherwise the reading before still stands.
//
// It refuses a message that Claude Code wrote itself (all zeros), a frame that
// lacks either cache counter (its input is just the uncached remainder), a
// subagent's call, and a turn's sum. Of several iterations it takes the last message.
func ReadContext(frame []byte) (Reading, bool) {
	if !gjson.ValidBytes(frame) {
		return Reading{}, false
	}
	row := gjson.ParseBytes(frame)
	if row.Get("isSidechain").Type == gjson.True || row.Get("parent_tool_use_id").Str != "" {
		return Reading{}, false
	}
	var usage gjson.Result
	var model string
	switch row.Get("type").Str {
	case "assistant":
		usage, model = row.Get("message.usage"), row.Get("message.model").Str
	case "stream_event":
		// On Stop, Claude Code makes up an end with no reason, and with zeros for what it does not know.
		if row.Get("event.type").Str == "message_delta" && row.Get("event.delta.stop_reason").Raw != "null" {
			usage = row.Get("event.usage")
		}
	case "result":
		usage = lastMessage(row.Get("usage"))
	case "system":
		if row.Get("subtype").Str != "compact_boundary" {
			return Reading{}, false
		}
		kept := cmp.Or(row.Get("compactMetadata.postTokens").Num, row.Get("compact_metadata.post_tokens").Num)
		return Reading{Context: max(int64(kept), 0), Compacted: true}, true
	}
	// A fork zeroes the counters of the reply it keeps from before a compaction, but not its iterations.
	if model == syntheticModel || prompt(usage) == 0 {
		return Reading{}, false
	}
	if last := lastMessage(usage); last.Exists() {
		usage = last
	}
	if prompt(usage) == 0 {
		return Reading{}, false
	}
	return Reading{Context: prompt(usage), Output: int64(usage.Get("output_tokens").Num), Model: model}, true
}

// prompt is 0 unless all three of its counters are given.
func prompt(usage gjson.Result) (sum int64) {
	for _, key := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		counter := usage.Get(key)
		if counter.Type != gjson.Number || counter.Num < 0 || counter.Num > MaxCount {
			return 0
		}
		sum += counter.Int()
	}
	return sum
}

func lastMessage(usage gjson.Result) (last gjson.Result) {
	for _, iteration := range usage.Get("iterations").Array() {
		if kind := iteration.Get("type").Str; kind == "message" || kind == "fallback_message" {
			last = iteration
		}
	}
	return last
}
