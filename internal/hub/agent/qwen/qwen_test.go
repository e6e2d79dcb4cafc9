package qwen

import (
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
)

func TestRows(t *testing.T) {
	agenttest.WantRows(t, readRow, `{"type":"user","provenance":"real_user","message":{"parts":[{"text":"Hello\n\n"}]}}
{"type":"user","provenance":"system","message":{"parts":[{"text":"A reminder"}]}}
{"type":"assistant","message":{"parts":[{"text":"Hm.","thought":true},{"text":"Running."},{"functionCall":{"id":"c","name":"run_shell_command","args":{"command":"ls"}}}]}}
{"type":"tool_result","message":{"parts":[{"functionResponse":{"id":"c","response":{"error":"Canceled"}}}]}}
{"type":"user","provenance":"real_user","message":{"parts":[{"text":"[User message received during tool execution]: Also"}]},"systemPayload":{"displayText":"Also"}}`,
		"user Hello", "thinking Hm.", "text Running.", "tool run_shell_command ls", "failed result Canceled", "user Also")
}
