package acp

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

const (
	betweenLooks = 500 * time.Millisecond
	lookTimeout  = 10 * time.Second
)

// A Monitor follows what one process does unprompted, which the protocol has no words for.
// Background commands and sub-agents end with the process, so that is kept while they run.
type Monitor interface {
	// Hear is offered each method that the driver does not know.
	Hear(method string, params gjson.Result) (understood bool)
	// Look may ask the agent about the session. A failed question gets an empty reply.
	// afterTools says that a prompt's turn has just ended, which may have started tasks.
	Look(ask func(method string) gjson.Result, afterTools bool) Activity
}

// Activity is zero for a process that has only ever done what it was prompted to.
type Activity struct {
	Started, Running int    // background tasks
	Working          bool   // on a turn of its own
	Ended            int    // such turns
	Failure          string // why the last of them did not finish
}

func (p *process) look(ctx context.Context, c *connection, afterTools bool) Activity {
	if p.monitor == nil {
		return Activity{}
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	activity := p.monitor.Look(func(method string) gjson.Result {
		reply, _ := c.call(ctx, method, object{"sessionId": p.session})
		return reply
	}, afterTools)
	for range len(c.cli.Lines) { // what a turn said goes before its end
		p.line(<-c.cli.Lines)
	}
	return activity
}

// linger ends the prompt's turn, and serves the agent for as long as it works
// on. It reports whether a message has begun another turn in this process.
func (p *process) linger(ctx context.Context, c *connection, inputs <-chan agent.Input) (prompted bool, err error) {
	activity := p.look(ctx, c, p.usedTools)
	p.finish(*p.end, activity)
	if activity == (Activity{}) || p.cleared {
		return false, nil
	}
	for busyAt := time.Now(); ; activity = p.look(ctx, c, false) {
		p.finishOwnTurn(activity)
		switch {
		case activity.Working:
			p.emit(agent.Event{Kind: agent.Working})
			busyAt = time.Now()
		case len(p.held) > 0:
			p.emit(agent.Event{Kind: agent.Working})
			message := p.held[0]
			p.held = p.held[1:]
			p.prompt(message)
			p.push()
			return true, nil
		case activity.Running > 0:
			busyAt = time.Now()
		case time.Since(busyAt) > agent.FollowUpWait:
			return false, nil
		}
		if err := p.serveUntil(ctx, c, inputs, time.After(betweenLooks)); err != nil {
			return false, err
		}
	}
}

func (p *process) finishOwnTurn(activity Activity) {
	if activity.Ended == p.ownTurns {
		return
	}
	p.ownTurns = activity.Ended
	end := agent.Event{Kind: agent.End, Outcome: agent.Done}
	if activity.Failure != "" {
		end.Outcome, end.Text = agent.Failed, activity.Failure
	}
	p.emit(agent.Event{Kind: agent.Working})
	p.finish(end, activity)
}

func (p *process) finish(end agent.Event, activity Activity) {
	if end.Outcome == agent.Failed {
		p.held = nil
	}
	if activity.Running > 0 {
		p.emit(agent.Event{Kind: agent.Background})
	}
	p.emit(end)
}
