package acp

import (
	"context"
	"fmt"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// Run implements agent.Driver.
func (d *Driver) Run(ctx context.Context, spec agent.Process) error {
	var gate Gate
	if d.NewGate != nil {
		var err error
		if gate, err = d.NewGate(); err != nil {
			return err
		}
		defer gate.Close()
	}
	c, err := d.launch(ctx, spec, gate)
	if err != nil {
		return err
	}
	p := newProcess(c.peer, d.Config, spec.Mode)
	p.gate = gate
	err = p.open(ctx, c, spec)
	if err != nil && p.session == "" && spec.Session != "" && d.Forgot != nil && d.Forgot(spec.Session) {
		spec.Session = ""
		if err = p.open(ctx, c, spec); err == nil && spec.HasHistory {
			spec.Emit(agent.Forgotten)
		}
	}
	if err == nil && d.NewMonitor != nil {
		p.monitor = d.NewMonitor(p.session)
	}
	for again := true; again && err == nil; {
		if err = p.serveUntil(ctx, c, spec.Inputs, nil); err == nil {
			again, err = p.linger(ctx, c, spec.Inputs)
		}
	}
	if err != nil {
		c.cli.Stop(object{"jsonrpc": "2.0", "method": "session/cancel", "params": object{"sessionId": p.session}})
		return err
	}
	p.awaitContext(ctx, c)
	c.cli.Close()
	return nil
}

// open starts or resumes the session. Mode and model are set every time, as qwen forgets both.
func (p *process) open(ctx context.Context, c *connection, spec agent.Process) error {
	method, params := "session/new", sessionParams(spec.Session, spec.Dir)
	if spec.Session != "" {
		if method = "session/load"; c.can("resume") {
			method = "session/resume"
		}
	}
	if c.can("additionalDirectories") {
		params["additionalDirectories"] = []string{spec.Uploads}
	}
	session, err := c.call(ctx, method, params)
	if err != nil {
		return err
	}
	if p.session = spec.Session; p.session == "" {
		p.session = session.Get("sessionId").Str
	}
	if err := p.guard(); err != nil {
		return err
	}
	p.pushes, p.modelID = c.hello.Get("_meta.steering.supported").Bool(), modelOption(session).Get("id").Str
	p.emit(agent.Event{Kind: agent.CatalogIs, Catalog: agent.Catalog{Models: readModels(session)}})

	// Plan mode is entered from ask, which is where approving the plan then leads back to.
	modes := []agent.Mode{p.mode}
	if p.mode == agent.ModePlan {
		modes = []agent.Mode{agent.ModeAsk, agent.ModePlan}
	}
	for _, mode := range modes {
		if p.config.Modes[mode].ID == "" {
			continue
		}
		if _, err := c.call(ctx, "session/set_mode", p.modeParams(mode)); err != nil {
			return fmt.Errorf("set the mode to %s: %w", mode, err)
		}
	}
	if spec.Model != "" && spec.Model != modelOption(session).Get("currentValue").Str {
		if _, err := c.call(ctx, "session/set_config_option", p.modelParams(spec.Model)); err != nil {
			return fmt.Errorf("set the model to %s: %w", spec.Model, err)
		}
	}
	// Only now: qwen cannot resume a session that never had a prompt.
	p.emit(agent.Event{Kind: agent.SessionIs, ID: p.session})
	return nil
}
