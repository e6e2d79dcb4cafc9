package kimi

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/acp"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

func TestTheMonitorFollowsOnlyItsOwnProcess(t *testing.T) {
	dir, text := t.TempDir(), ""
	add := func(more string) {
		text += more
		if err := os.WriteFile(filepath.Join(dir, "wire.jsonl"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	add(`{"type":"task.started","info":{"taskId":"lost in a crash"}}` + "\n")
	m := newMonitor(func() []saved.File { return saved.Find(dir, "wire.jsonl") })
	for _, step := range []struct {
		rows string
		want acp.Activity
	}{
		{`{"type":"turn.prompt","origin":{"kind":"user"}}` + "\n" + `{"type":"task.started",`, acp.Activity{}},
		{`"info":{"taskId":"a"}}` + "\n" + `{"type":"turn.ended","reason":"completed"}` + "\n", acp.Activity{Started: 1, Running: 1}},
		{
			`{"type":"task.terminated","info":{"taskId":"a"}}` + "\n" + `{"type":"turn.prompt","origin":{"kind":"task"}}` + "\n",
			acp.Activity{Started: 1, Working: true},
		},
		{`{"type":"turn.ended","reason":"failed"}` + "\n", acp.Activity{Started: 1, Ended: 1, Failure: "The agent stopped: failed"}},
	} {
		if add(step.rows); m.Look(nil, false) != step.want {
			t.Errorf("after %s: %+v", step.rows, m.Look(nil, false))
		}
	}
}

func TestTheMonitorWaitsForATurnToBeSaved(t *testing.T) {
	dir, looks := t.TempDir(), 0
	m := newMonitor(func() []saved.File {
		if looks++; looks == 4 {
			os.WriteFile(filepath.Join(dir, "wire.jsonl"), []byte(`{"type":"task.started"}`+"\n"+`{"type":"turn.ended"}`+"\n"), 0o600)
		}
		return saved.Find(dir, "wire.jsonl")
	})
	if got := m.Look(nil, true); got.Running != 1 {
		t.Errorf("the task would be killed: %+v", got)
	}
}
