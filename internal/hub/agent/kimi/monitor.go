package kimi

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/acp"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

// ownOrigins are those of the turns that kimi begins by itself.
var ownOrigins = []string{"task", "cron_job", "cron_missed", "system_trigger"}

// A monitor reads what the process adds to the session's transcript. Over ACP, kimi tells nothing of its tasks.
type monitor struct {
	transcripts func() []saved.File
	place       agent.Place
	running     map[string]bool
	promptEnded bool // since the last look
	activity    acp.Activity
}

func newMonitor(transcripts func() []saved.File) *monitor {
	m := &monitor{transcripts: transcripts, running: map[string]bool{}}
	if files := transcripts(); len(files) > 0 {
		m.place.Offset = files[0].Size // the tasks of earlier processes have gone with them
	}
	return m
}

func (*monitor) Hear(string, gjson.Result) bool { return false }

// Look waits a moment for the end of a prompt's turn, as kimi responds before it has saved that.
func (m *monitor) Look(_ func(string) gjson.Result, afterTools bool) acp.Activity {
	const savedWithin = 5 * time.Second
	m.promptEnded = false
	m.catchUp()
	for deadline := time.Now().Add(savedWithin); afterTools && !m.promptEnded && time.Now().Before(deadline); m.catchUp() {
		time.Sleep(20 * time.Millisecond)
	}
	return m.activity
}

func (m *monitor) catchUp() {
	m.place, _ = saved.NewRows(m.transcripts(), m.place, m.read) // a new session has no file yet
}

func (m *monitor) read(row gjson.Result) {
	switch row.Get("type").Str {
	case "task.started":
		m.activity.Started++
		m.running[row.Get("info.taskId").Str] = true
	case "task.terminated":
		delete(m.running, row.Get("info.taskId").Str)
	case "turn.prompt":
		m.activity.Working = slices.Contains(ownOrigins, row.Get("origin.kind").Str)
	case "turn.ended":
		m.promptEnded = m.promptEnded || !m.activity.Working
		if m.activity.Working {
			m.activity.Working, m.activity.Failure = false, ""
			m.activity.Ended++
			if reason := row.Get("reason").Str; reason != "completed" {
				m.activity.Failure = cmp.Or(row.Get("error.message").Str, "The agent stopped: "+reason)
			}
		}
	}
	m.activity.Running = len(m.running)
}
