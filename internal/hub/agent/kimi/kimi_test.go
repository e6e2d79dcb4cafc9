package kimi

import (
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
)

func TestRows(t *testing.T) {
	agenttest.WantRows(t, readRow, `{"type":"turn.prompt","input":[{"type":"text","text":"Hello"}],"origin":{"kind":"user"}}
{"type":"context.append_message","message":{"role":"user","content":[{"type":"text","text":"Hello"}],"origin":{"kind":"user"}}}
{"type":"context.append_message","message":{"role":"user","content":[{"type":"text","text":"A reminder"}],"origin":{"kind":"injection"}}}
{"type":"context.append_loop_event","event":{"type":"content.part","part":{"type":"think","think":"Hm."}}}
{"type":"context.append_loop_event","event":{"type":"content.part","part":{"type":"text","text":"Running."}}}
{"type":"context.append_loop_event","event":{"type":"tool.call","toolCallId":"c","name":"Bash","args":{"command":"ls"}}}
{"type":"context.append_loop_event","event":{"type":"tool.result","toolCallId":"c","result":{"output":"Aborted","isError":true}}}`,
		"user Hello", "thinking Hm.", "text Running.", "tool Bash ls", "failed result Aborted")
}
