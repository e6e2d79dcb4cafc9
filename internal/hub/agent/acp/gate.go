package acp

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A Gate keeps one process of an agent from writes and its shell in plan mode. Refusing
// what the agent asks is not enough: it runs unasked the commands that it takes
// for read-only, and does whatever its user's rules allow.
type Gate interface {
	// Env is added to the process's environment.
	Env() []string
	// Fit asks the new process whether it heeds the gate, which is to start shut or open.
	// If it returns flags, the process is started again with them.
	Fit(ask func(method string) gjson.Result, shut bool) (flags []string)
	// Shut's error is shown to the user. A gate that cannot shut ends the turn.
	Shut(shut bool) error
	Close()
}

// launch starts the agent for a turn, behind the gate if that is not nil.
func (d *Driver) launch(ctx context.Context, spec agent.Process, gate Gate) (*connection, error) {
	command := d.Command
	if d.AddDirFlag != "" {
		command = slices.Concat(command, []string{d.AddDirFlag, spec.Uploads})
	}
	if gate == nil {
		return dial(ctx, d.Launcher, spec.Dir, spec.Emit, command)
	}
	launcher := d.Launcher.With(gate.Env()...)
	c, err := dial(ctx, launcher, spec.Dir, spec.Emit, command)
	if err != nil {
		return nil, err
	}
	flags := gate.Fit(func(method string) gjson.Result {
		reply, _ := c.call(ctx, method, object{}) // a failure that matters fails the next call too
		return reply
	}, spec.Mode.Forbids(agent.Execute))
	if flags == nil {
		return c, nil
	}
	c.cli.Stop(nil)
	return dial(ctx, launcher, spec.Dir, spec.Emit, slices.Concat(command, flags))
}

// setMode moves the hub's own guards. The agent's mode is set separately.
func (p *process) setMode(mode agent.Mode) {
	was := p.mode.Forbids(agent.Execute)
	p.mode = mode
	switch shut := mode.Forbids(agent.Execute); {
	case shut && !was:
		p.unguarded = p.guard()
	case was && !shut:
		p.reportFailure(p.guard())
	}
}

func (p *process) guard() error {
	shut := p.mode.Forbids(agent.Execute)
	if p.config.Delegates {
		p.request("initialize", helloParams(shut), p.reportReply) // it heeds the latest offer
	}
	if p.gate != nil {
		return p.gate.Shut(shut)
	}
	return nil
}
