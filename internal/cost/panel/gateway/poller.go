package gateway

import (
	"context"
	"reflect"
	"time"
)

const askEvery = 5 * time.Second

// A Poller asks a gateway in the background, so that a slow one delays nothing.
type Poller struct {
	// Latest is the zero Status before the first answer.
	Latest Status

	answer  chan Status // nil unless a question is out
	session string
	askAt   time.Time
}

// Poll takes in an answer that has come, and asks again when that is due. It reports whether Latest changed.
func (p *Poller) Poll(ctx context.Context, g Gateway, session string, now time.Time) (changed bool) {
	if before := p.Latest; len(p.answer) > 0 {
		p.Wait()
		changed = !reflect.DeepEqual(before, p.Latest)
	}
	if p.answer == nil && (session != p.session || !now.Before(p.askAt)) {
		answer := make(chan Status, 1)
		p.answer, p.session, p.askAt = answer, session, now.Add(askEvery)
		go func() { answer <- g.Status(ctx, session, now) }()
	}
	return changed
}

// Wait takes in the answer that is on its way, if there is one.
func (p *Poller) Wait() {
	if p.answer != nil {
		p.Latest, p.answer = <-p.answer, nil
	}
}
