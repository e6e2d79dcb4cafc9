package claude

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

// Without useAutoModeDuringPlan, plan mode leaves approvals to a check on Anthropic's server, which behind
// a gateway refuses even sub-agents. Without plansDirectory, the plan could be a file that the hub refuses to write.
const turnSettings = `{"useAutoModeDuringPlan":false,"plansDirectory":""}`

// Claude Code searches with its shell, which plan mode refuses, unless a rule names these tools.
// They may read the session's folder in any case.
const searchTools = "Grep(./**),Glob(./**)"

// Run implements agent.Driver.
func (d *Driver) Run(ctx context.Context, spec agent.Process) error {
	flags := []string{
		"--permission-prompt-tool=stdio", "--include-partial-messages", "--replay-user-messages",
		"--thinking-display=summarized", "--permission-mode=" + nativeModes[spec.Mode], "--add-dir=" + spec.Uploads,
		"--settings=" + turnSettings, "--allowedTools=" + searchTools,
	}
	if files := d.transcripts(spec.Session); slices.ContainsFunc(files, isResumable) {
		flags = append(flags, "--resume="+spec.Session)
	} else {
		if spec.HasHistory && len(files) == 0 {
			spec.Emit(agent.Forgotten)
		}
		// The hub must know the id before claude can save anything under it.
		id := agent.Message{ID: rand.Text()}.UUID()
		spec.Emit(agent.Event{Kind: agent.SessionIs, ID: id})
		flags = append(flags, "--session-id="+id)
	}
	if spec.Model != "" {
		flags = append(flags, "--model="+spec.Model)
	}
	if spec.Effort != "" {
		flags = append(flags, "--effort="+spec.Effort)
	}
	cli, err := d.start(spec.Dir, flags...)
	if err != nil {
		return err
	}
	p := newProcess(d.ConfigDir, spec.Mode, cli.Send, spec.Emit)
	p.input(<-spec.Inputs)

	inputs := spec.Inputs
	for {
		var quiet <-chan time.Time
		switch {
		case p.busy || p.background > 0:
		case inputs == nil:
			quiet = time.After(child.ExitPatience)
		default:
			quiet = time.After(agent.FollowUpWait)
		}
		select {
		case <-ctx.Done():
			// Without cancel_queued, a steer that is still waiting would begin another turn.
			cli.Stop(controlRequest("interrupt", object{"subtype": "interrupt", "cancel_queued": true}))
			return ctx.Err()
		case <-quiet:
			cli.Close()
			return nil
		case input := <-inputs:
			p.input(input)
		case line, open := <-cli.Lines:
			if !open && (p.busy || p.background > 0) {
				cli.Stop(nil)
				return cli.Failure()
			}
			if !open {
				return nil
			}
			if over := p.line(line); over {
				inputs = nil
				cli.EndInput()
			}
		}
	}
}
