package sessions

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

// News is what a notification says.
type News string

const (
	Finished News = "finished"
	Failed   News = "failed"
	NeedsYou News = "needs you"
)

var errBacklog = Refusal("the agent has not yet read what was sent before: wait, or stop it")

// A process is a CLI that runs for the session.
type process struct {
	ctx     context.Context
	stop    context.CancelFunc
	done    chan struct{}
	inputs  chan agent.Input
	release func() // of the claim on the session
	prefix  string // makes the CLI's ids unique in the log, so a late answer cannot reach another turn

	asks      map[string]*agent.Ask
	ended     bool   // a turn has, by the agent's own word
	lastWords string // the end of the agent's latest text
}

// hasRoom and offer do nothing for a nil process.
func (p *process) hasRoom(inputs int) error {
	if p != nil && len(p.inputs)+inputs > cap(p.inputs) {
		return errBacklog
	}
	return nil
}

func (p *process) offer(inputs ...agent.Input) {
	if p == nil {
		return
	}
	for _, input := range inputs {
		p.inputs <- input
	}
}

// start runs the CLI for the pending messages. It needs s.mu.
func (s *Session) start(a agent.Agent, release func()) {
	p := &process{
		done: make(chan struct{}), inputs: make(chan agent.Input, 2*maxPending),
		prefix: rand.Text()[:6] + ":", asks: map[string]*agent.Ask{}, release: release,
	}
	p.ctx, p.stop = context.WithCancel(s.manager.ctx)
	for _, message := range s.pending {
		p.offer(agent.Input{Message: &message})
	}
	s.process = p
	spec := agent.Process{
		Dir: s.record.Dir, Session: s.record.Native, Model: s.record.Model, Effort: s.record.Effort, Mode: s.record.Mode,
		HasHistory: s.record.Mirror.Offset > 0, Uploads: s.manager.Store.Uploads(s.ID), Inputs: p.inputs, Emit: s.observe,
	}
	go func() {
		defer close(p.done)
		defer p.stop()
		s.exited(a, a.Run(p.ctx, spec))
	}()
}

// observe takes an event from the driver. What cannot be recorded must not go on unseen, so it stops the turn.
func (s *Session) observe(event agent.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	if err := s.apply(event); err != nil && s.trouble == nil {
		s.trouble = unsaved(err)
		s.process.stop()
	}
}

func (s *Session) apply(event agent.Event) error {
	p := s.process
	switch event.Kind {
	case agent.SessionIs:
		return s.nativeIs(event.ID)
	case agent.ModeIs:
		s.record.Mode = event.Mode
		return errors.Join(s.save(), s.append(agent.Event{Kind: agent.Notice, Text: "Mode is now " + string(event.Mode)}))
	case agent.ModelIs:
		s.record.Model = event.Text
		return s.save()
	case agent.EffortIs:
		s.record.Effort = event.Text
		return s.save()
	case agent.TitleIs:
		if title := agent.Headline(event.Text); title != "" && (event.Typed || title != s.record.Title) {
			s.record.Title, s.record.Named = title, event.Typed
		}
		return s.save()
	case agent.ContextIs:
		s.record.Context = event.Context
		return nil
	case agent.CatalogIs:
		s.remember(event.Catalog)
		return nil
	case agent.LimitsAre:
		s.manager.Limits(s.record.Agent, event.Limits)
		return nil
	case agent.Background:
		s.record.Background = true
		return s.save()
	case agent.Working:
		if s.record.Background = false; s.record.MidTurn {
			return nil
		}
		s.record.MidTurn = true
		return s.save()
	case agent.End:
		p.ended = true
		return s.endTurn(event)
	case agent.Revised:
		if event.Kind, event.ID = agent.Asked, p.prefix+event.ID; p.asks[event.ID] == nil {
			return nil
		}
		p.asks[event.ID] = event.Ask
		return s.append(event)
	case agent.Taken, agent.Returned:
		s.pending = slices.DeleteFunc(s.pending, func(m agent.Message) bool { return m.ID == event.ID })
		return s.append(event)
	}
	s.follow(&event)
	return s.append(event)
}

// follow keeps track of what a transcript event means for the session's state.
func (s *Session) follow(event *agent.Event) {
	const wordsKept = 64
	p := s.process
	if event.ID != "" {
		event.ID = p.prefix + event.ID
	}
	switch event.Kind {
	case agent.Text:
		p.lastWords += event.Text
		p.lastWords = p.lastWords[max(0, len(p.lastWords)-wordsKept):]
	case agent.ToolCall:
		p.lastWords = ""
	case agent.Asked:
		if p.asks[event.ID] = event.Ask; len(p.asks) == 1 {
			s.notify(NeedsYou)
		}
	case agent.Answered:
		delete(p.asks, event.ID)
	}
}

func (s *Session) notify(news News) {
	if s.record.Notify {
		s.manager.Notify(*s.View(), news)
	}
}

// endTurn records an end. Only a turn that went well hands its untaken messages to the next.
func (s *Session) endTurn(end agent.Event) error {
	p := s.process
	end.Time = time.Now()
	if s.manager.TurnEnded != nil {
		s.manager.TurnEnded()
	}
	if !s.record.Background { // otherwise a sub-agent may still wait
		clear(p.asks)
	}
	if end.Outcome != agent.Done {
		s.pending = nil
	}
	words := strings.TrimRight(p.lastWords, " \n*_)\"”")
	p.lastWords = ""
	s.record.Question = end.Outcome == agent.Done && (strings.HasSuffix(words, "?") || strings.HasSuffix(words, "？"))
	s.record.Outcome, s.record.Updated, s.record.Unread = end.Outcome, end.Time, end.Outcome != agent.Stopped
	switch {
	case end.Outcome == agent.Stopped || len(s.pending) > 0:
	case s.record.Question || len(p.asks) > 0:
		s.notify(NeedsYou)
	case end.Outcome == agent.Done:
		s.notify(Finished)
	default:
		s.notify(Failed)
	}
	events := []agent.Event{end}
	for _, id := range slices.Sorted(maps.Keys(p.asks)) { // on the page, an end closes those before it
		events = append(events, agent.Event{Kind: agent.Asked, ID: id, Ask: p.asks[id]})
	}
	if len(s.pending) > 0 { // markCut takes a log whose last event is an end to have nothing waiting
		events = append(events, agent.Event{Kind: agent.Notice, Text: "Going on with your next message"})
	}
	if err := s.append(events...); err != nil {
		return err // MidTurn stays set, for markCut
	}
	s.record.MidTurn = len(s.pending) > 0
	return s.save()
}

// exited ends the turn if the driver has not, or starts the next for the messages that wait.
func (s *Session) exited(a agent.Agent, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	p, hadTasks := s.process, s.record.Background
	s.record.Background = false
	end := agent.Event{Kind: agent.End, Outcome: agent.Failed, Text: a.Name + " ended without a reply"}
	switch {
	case s.trouble != nil:
		end.Outcome, end.Text = agent.Cut, s.trouble.Error()
	case s.manager.ctx.Err() != nil:
		end.Outcome, end.Text = agent.Stopped, "The hub was shut down."
	case p.ctx.Err() != nil:
		end.Outcome, end.Text = agent.Stopped, ""
	case errors.Is(err, child.ErrTerminated):
		end.Outcome, end.Text = agent.Stopped, "The session was taken over, or "+a.Name+" was ended from outside the hub."
	case err != nil:
		end.Text = err.Error()
	case p.ended && len(s.pending) > 0:
		s.start(a, p.release)
		return
	}
	defer p.release()
	if trouble := s.settle(a, err == nil && !s.record.MidTurn); trouble != nil {
		s.trouble = unsaved(trouble)
	}
	if s.record.MidTurn || hadTasks && (err != nil || end.Outcome == agent.Stopped) {
		if err := s.endTurn(end); err != nil {
			s.trouble = unsaved(err)
		}
	}
	s.process = nil
	_ = s.save() // at worst, the CLI's transcript is read again, or tasks that had ended are marked as cut
}

// settle checks what a process has shown against what it has saved.
func (s *Session) settle(a agent.Agent, isWhole bool) error {
	if s.record.Native == "" {
		return nil
	}
	next, err := s.reconcile(context.Background(), a, s.record, isWhole)
	if err == nil {
		s.adopt(next)
	}
	return err
}
