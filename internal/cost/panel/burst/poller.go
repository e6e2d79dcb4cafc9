package burst

import (
	"context"
	"reflect"
	"time"
)

const askEvery = 5 * time.Second

// A Poller asks the dashboard in the background, so that a slow one delays nothing.
type Poller struct {
	// Status is the latest answer, or nil before the first.
	Status *Status

	dashboard *Dashboard
	answer    chan Status // nil unless a question is out
	session   string
	askAt     time.Time
}

// NewPoller asks nothing before the first Poll.
func NewPoller(dir string) *Poller { return &Poller{dashboard: NewDashboard(dir)} }

// Poll takes in an answer that has come, and asks again when that is due. It reports whether Status changed.
func (p *Poller) Poll(ctx context.Context, session string, now time.Time) (changed bool) {
	select {
	case status := <-p.answer:
		changed = !reflect.DeepEqual(p.Status, &status)
		p.Status, p.answer = &status, nil
	default:
	}
	if p.answer == nil && (session != p.session || !now.Before(p.askAt)) {
		answer := make(chan Status, 1)
		p.answer, p.session, p.askAt = answer, session, now.Add(askEvery)
		go func() { answer <- p.dashboard.Status(ctx, session, now) }()
	}
	return changed
}

// Wait takes in the answer that is on its way.
func (p *Poller) Wait() {
	if p.answer != nil {
		status := <-p.answer
		p.Status, p.answer = &status, nil
	}
}
