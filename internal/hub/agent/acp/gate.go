package acp

import "github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"

// A Gate keeps one process of an agent from its shell in plan mode. Refusing
// what the agent asks is not enough: it runs unasked the commands that it takes
// for read-only, and those that its user's rules allow.
type Gate interface {
	// Env is added to the process's environment.
	Env() []string
	Shut(shut bool) error
	Close()
}

// setMode moves the hub's own guards. The agent's mode is set separately.
func (t *turn) setMode(mode agent.Mode) {
	was := t.mode.Forbids(agent.Execute)
	t.mode = mode
	if t.mode.Forbids(agent.Execute) != was {
		t.reportFailure(t.guard())
	}
}

func (t *turn) guard() error {
	shut := t.mode.Forbids(agent.Execute)
	if t.config.Delegates {
		t.request("initialize", helloParams(shut), t.reportReply) // it heeds the latest offer
	}
	if t.gate != nil {
		return t.gate.Shut(shut)
	}
	return nil
}
