package sessions

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// A State is what a session is doing now.
type State string

const (
	Idle       State = "idle"
	Running    State = "running"
	Waiting    State = "waiting" // for an answer from the user
	Stopping   State = "stopping"
	Background State = "background" // the turn is over, but tasks that it started are not
)

// A View is a session as the list shows it.
type View struct {
	store.Facts
	State   State  `json:"state"`
	Trouble string `json:"trouble,omitempty"` // what could not be written to the log
	// Holder has the session open outside the hub.
	Holder holder.Holder `json:"holder,omitzero"`
	// Resume is a shell's line that goes on with the session in a terminal.
	Resume string `json:"resume,omitempty"`

	native string
}

// A Session is one conversation with one agent in one folder.
type Session struct {
	ID  string
	Log *store.Log

	manager *Manager
	view    atomic.Pointer[View] // so that a list never waits for a session's disk
	grew    signal

	mirroring sync.Mutex // held while no turn may start; taken before mu
	mu        sync.Mutex
	record    store.Record
	process   *process        // nil while no CLI runs
	pending   []agent.Message // acknowledged, and not yet taken by the agent
	seen      map[string]bool // message ids; nil until the first Send
	holder    holder.Holder
	trouble   error
	deleted   bool
}

// View is the session's present state.
func (s *Session) View() *View { return s.view.Load() }

// Grew is closed when the log next grows.
func (s *Session) Grew() <-chan struct{} { return s.grew.next() }

func (s *Session) isNative(agentName, id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record.Agent == agentName && s.record.Native == id
}

// A Change alters the fields that are set.
type Change struct {
	Title    *string     `json:"title"`
	Model    *string     `json:"model"`
	Mode     *agent.Mode `json:"mode"`
	Archived *bool       `json:"archived"`
	Notify   *bool       `json:"notify"`
	Unread   *bool       `json:"unread"`
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// Apply makes a change. A running turn takes a new mode or model at once.
func (s *Session) Apply(change Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	record := s.record
	assign(&record.Title, change.Title)
	assign(&record.Model, change.Model)
	assign(&record.Mode, change.Mode)
	assign(&record.Archived, change.Archived)
	assign(&record.Notify, change.Notify)
	assign(&record.Unread, change.Unread)
	if record.Title = agent.Headline(record.Title); record.Title == "" && change.Title != nil {
		return Refusal("a name cannot be empty")
	}
	record.Named = record.Named || change.Title != nil
	var inputs []agent.Input
	if record.Mode != s.record.Mode {
		if err := checkMode(s.manager.known(record.Agent), record.Mode); err != nil {
			return err
		}
		inputs = append(inputs, agent.Input{Mode: record.Mode})
	}
	if record.Model != s.record.Model && record.Model != "" {
		inputs = append(inputs, agent.Input{Model: record.Model})
	}
	if err := s.process.hasRoom(len(inputs)); err != nil {
		return err
	}
	if err := s.manager.Store.Save(record); err != nil {
		return err
	}
	s.record = record
	s.process.offer(inputs...)
	return nil
}

// The methods below need s.mu.

func (s *Session) state() State {
	switch {
	case s.process == nil:
		return Idle
	case s.process.ctx.Err() != nil:
		return Stopping
	case len(s.process.asks) > 0:
		return Waiting
	case s.record.MidTurn:
		return Running
	case s.record.Background:
		return Background
	}
	return Idle
}

// publish tells the watchers, if anything that they show has changed.
func (s *Session) publish() {
	view := View{Facts: s.record.Facts, State: s.state(), Holder: s.holder, native: s.record.Native}
	if a := s.manager.known(view.Agent); a.Files != nil && view.native != "" && (s.record.Mirror.Offset > 0 || s.process != nil) {
		view.Resume = holder.TerminalCommand(view.Dir, a.Environ, a.Files.Resume(view.native))
	}
	if s.trouble != nil {
		view.Trouble = s.trouble.Error()
	}
	if view != *s.View() {
		s.view.Store(&view)
		s.manager.changed.fire()
	}
}

func (s *Session) save() error { return s.manager.Store.Save(s.record) }

func (s *Session) append(events ...agent.Event) error {
	defer s.grew.fire()
	return s.Log.Append(events...)
}

// markCut closes a turn that a crash or a full disk left open.
func (s *Session) markCut() error {
	if !s.record.MidTurn && !s.record.Background || s.process != nil {
		return nil
	}
	s.record.Outcome, s.record.Question, s.record.Unread = agent.Cut, false, true
	end := agent.Event{Kind: agent.End, Outcome: agent.Cut, Time: time.Now(), Text: "The hub went down during this turn."}
	if s.trouble != nil {
		end.Text = s.trouble.Error()
	} else if s.record.Background {
		end.Text = "The hub went down while a background task was running."
	}
	if last, err := s.Log.Last(); err == nil && last.Kind == agent.End && !s.record.Background { // only the record was behind
		s.record.Outcome = last.Outcome
	} else if err := s.append(end); err != nil {
		return unsaved(err)
	}
	s.record.MidTurn, s.record.Background = false, false
	s.record.Mirror.Stamp = "" // the turn is still to be checked against the transcript
	if err := s.save(); err != nil {
		return unsaved(err)
	}
	return nil
}

func unsaved(err error) error { return fmt.Errorf("the hub could not write to its disk: %w", err) }
