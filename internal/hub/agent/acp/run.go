package acp

import (
	"context"
	"fmt"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// Run implements agent.Driver.
func (d *Driver) Run(ctx context.Context, spec agent.Turn) error {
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
	t := newTurn(c.peer, d.Config, spec.Mode)
	t.gate = gate
	err = t.open(ctx, c, spec)
	if err != nil && t.session == "" && spec.Session != "" && d.Forgot != nil && d.Forgot(spec.Session) {
		spec.Session = ""
		if err = t.open(ctx, c, spec); err == nil {
			spec.Emit(agent.Forgotten)
		}
	}
	if err == nil && d.NewMonitor != nil {
		t.monitor = d.NewMonitor(t.session)
	}
	for again := true; again && err == nil; {
		if err = t.serveUntil(ctx, c, spec.Inputs, nil); err == nil {
			again, err = t.linger(ctx, c, spec.Inputs)
		}
	}
	if err != nil {
		c.cli.Stop(object{"jsonrpc": "2.0", "method": "session/cancel", "params": object{"sessionId": t.session}})
		return err
	}
	t.awaitContext(ctx, c)
	c.cli.Close()
	return nil
}

// open starts or resumes the session. Mode and model are set every time, as qwen forgets both.
func (t *turn) open(ctx context.Context, c *connection, spec agent.Turn) error {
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
	if t.session = spec.Session; t.session == "" {
		t.session = session.Get("sessionId").Str
	}
	if err := t.guard(); err != nil {
		return err
	}
	t.pushes, t.modelID = c.hello.Get("_meta.steering.supported").Bool(), modelOption(session).Get("id").Str
	t.emit(agent.Event{Kind: agent.CatalogIs, Catalog: agent.Catalog{Models: readModels(session)}})

	// Plan mode is entered from ask, which is where approving the plan then leads back to.
	modes := []agent.Mode{t.mode}
	if t.mode == agent.ModePlan {
		modes = []agent.Mode{agent.ModeAsk, agent.ModePlan}
	}
	for _, mode := range modes {
		if t.config.Modes[mode].ID == "" {
			continue
		}
		if _, err := c.call(ctx, "session/set_mode", t.modeParams(mode)); err != nil {
			return fmt.Errorf("set the mode to %s: %w", mode, err)
		}
	}
	if spec.Model != "" && spec.Model != modelOption(session).Get("currentValue").Str {
		if _, err := c.call(ctx, "session/set_config_option", t.modelParams(spec.Model)); err != nil {
			return fmt.Errorf("set the model to %s: %w", spec.Model, err)
		}
	}
	// Only now: qwen cannot resume a session that never had a prompt.
	t.emit(agent.Event{Kind: agent.SessionIs, ID: t.session})
	return nil
}
