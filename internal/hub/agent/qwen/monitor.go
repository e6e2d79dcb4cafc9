package qwen

import (
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/acp"
)

// A monitor asks for the background tasks, and hears of the turns that their ends begin.
type monitor struct{ activity acp.Activity }

func (m *monitor) Hear(method string, params gjson.Result) (understood bool) {
	switch method {
	case "_qwencode/start_turn":
		m.activity.Working = true
	case "_qwencode/end_turn":
		m.activity.Working, m.activity.Failure = false, ""
		m.activity.Ended++
		if reason := params.Get("reason").Str; reason != "end_turn" {
			m.activity.Failure = "The agent stopped: " + reason
		}
	default:
		return false
	}
	return true
}

func (m *monitor) Look(ask func(method string) gjson.Result, _ bool) acp.Activity {
	if tasks := ask("qwen/status/session/tasks").Get("tasks"); tasks.IsArray() {
		m.activity.Started = len(tasks.Array())
		m.activity.Running = len(tasks.Get(`#(status=="running")#`).Array())
	}
	return m.activity
}
