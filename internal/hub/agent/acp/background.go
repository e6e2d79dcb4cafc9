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

func (t *turn) look(ctx context.Context, c *connection, afterTools bool) Activity {
	if t.monitor == nil {
		return Activity{}
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	activity := t.monitor.Look(func(method string) gjson.Result {
		reply, _ := c.call(ctx, method, object{"sessionId": t.session})
		return reply
	}, afterTools)
	for range len(c.cli.Lines) { // what a turn said goes before its end
		t.line(<-c.cli.Lines)
	}
	return activity
}

// linger ends the prompt's turn, and serves the agent for as long as it works
// on. It reports whether a message has begun another turn in this process.
func (t *turn) linger(ctx context.Context, c *connection, inputs <-chan agent.Input) (prompted bool, err error) {
	activity := t.look(ctx, c, t.usedTools)
	t.finish(*t.end, activity)
	if activity == (Activity{}) || t.cleared {
		return false, nil
	}
	for busyAt := time.Now(); ; activity = t.look(ctx, c, false) {
		t.finishOwnTurn(activity)
		switch {
		case activity.Working:
			t.emit(agent.Event{Kind: agent.Working})
			busyAt = time.Now()
		case len(t.held) > 0:
			t.emit(agent.Event{Kind: agent.Working})
			message := t.held[0]
			t.held = t.held[1:]
			t.prompt(message)
			t.push()
			return true, nil
		case activity.Running > 0:
			busyAt = time.Now()
		case time.Since(busyAt) > agent.FollowUpWait:
			return false, nil
		}
		if err := t.serveUntil(ctx, c, inputs, time.After(betweenLooks)); err != nil {
			return false, err
		}
	}
}

func (t *turn) finishOwnTurn(activity Activity) {
	if activity.Ended == t.ownTurns {
		return
	}
	t.ownTurns = activity.Ended
	end := agent.Event{Kind: agent.End, Outcome: agent.Done}
	if activity.Failure != "" {
		end.Outcome, end.Text = agent.Failed, activity.Failure
	}
	t.emit(agent.Event{Kind: agent.Working})
	t.finish(end, activity)
}

func (t *turn) finish(end agent.Event, activity Activity) {
	if end.Outcome == agent.Failed {
		t.held = nil
	}
	if activity.Running > 0 {
		t.emit(agent.Event{Kind: agent.Background})
	}
	t.emit(end)
}
