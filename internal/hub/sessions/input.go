package sessions

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// Limits on one message.
const (
	MaxMessage     = 1 << 20
	MaxAttachments = 20
	maxPending     = 50
)

var errShuttingDown = errors.New("the hub is shutting down")

// A Message is what the user sends. Its ID is the client's, and a message whose ID is known is not run again.
type Message struct {
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Files []string `json:"files"` // as named by the store's Upload
}

// Send starts a turn, or steers the one that is running. Once it returns nil, the message is on the disk.
func (s *Session) Send(ctx context.Context, message Message) error {
	prompt, err := s.prompt(message)
	if err != nil {
		return err
	}
	s.mirroring.Lock()
	defer s.mirroring.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	if s.state() == Stopping { // the message belongs to the next turn
		s.awaitExit()
	}
	if s.seen == nil {
		if s.seen, err = s.Log.MessageIDs(); err != nil {
			return err
		}
	}
	if s.seen[message.ID] {
		return nil
	}
	a, err := s.manager.agent(s.record.Agent)
	if err != nil {
		return err
	}
	if s.process == nil {
		return s.begin(ctx, a, message, prompt)
	}
	if err = s.accept(message, prompt); err == nil {
		s.process.offer(agent.Input{Message: &prompt})
	}
	return err
}

// begin starts a process for a message, unless another has the session.
func (s *Session) begin(ctx context.Context, a agent.Agent, message Message, prompt agent.Message) error {
	if err := s.markCut(); err != nil {
		return err
	}
	s.mu.Unlock()
	release, err := s.claim(context.WithoutCancel(ctx), a) // the turn starts even if the phone has gone
	s.mu.Lock()
	var held holder.HeldError
	isHeld := errors.As(err, &held)
	if s.heldBy(held.Main()); isHeld {
		return Refusal(held.Error())
	}
	if err := s.accept(message, prompt); err != nil {
		release()
		return err
	}
	s.start(a, release)
	return nil
}

func (s *Session) accept(message Message, prompt agent.Message) error {
	if err := s.canTakeMessage(); err != nil {
		return err
	}
	if err := s.commit(message); err != nil {
		return err
	}
	s.seen[message.ID], s.trouble = true, nil
	s.pending = append(s.pending, prompt)
	return nil
}

// prompt is the message as the agent gets it, with the paths of its attachments.
func (s *Session) prompt(message Message) (agent.Message, error) {
	prompt := agent.Message{ID: message.ID, Text: strings.TrimSpace(message.Text)}
	switch {
	case !plainID.MatchString(message.ID):
		return prompt, Refusal("a message needs an id of letters, digits, - and _")
	case prompt.Text == "" && len(message.Files) == 0:
		return prompt, Refusal("the message is empty")
	case len(message.Text) > MaxMessage:
		return prompt, refusef("a message can be %d MiB at most: attach the text as a file", MaxMessage>>20)
	case len(message.Files) > MaxAttachments:
		return prompt, refusef("a message can have %d attachments at most", MaxAttachments)
	}
	for _, name := range message.Files {
		file, err := s.manager.Store.OpenUpload(s.ID, name)
		if err != nil {
			return prompt, refusef("the attachment %q is not there: attach it again", name)
		}
		prompt.Text = strings.TrimSpace(prompt.Text + "\n\nAttached file: " + file.Name())
		file.Close()
	}
	return prompt, nil
}

func (s *Session) canTakeMessage() error {
	switch {
	case s.deleted:
		return ErrNotFound
	case s.manager.ctx.Err() != nil:
		return errShuttingDown
	case len(s.pending) >= maxPending:
		return errBacklog
	}
	return s.process.hasRoom(1)
}

// commit saves the record first, so that a message on the disk always has a turn to be marked as cut.
func (s *Session) commit(message Message) error {
	before := s.record
	s.record.MidTurn, s.record.Archived, s.record.Unread, s.record.Updated = true, false, false, time.Now()
	s.record.Title = cmp.Or(s.record.Title, agent.Headline(message.Text))
	err := s.save()
	if err == nil {
		err = s.Log.Commit(agent.Event{Kind: agent.User, ID: message.ID, Text: message.Text, Files: message.Files, Time: time.Now()})
	}
	if err != nil {
		s.record = before
		_ = s.save() // at worst, the next start marks a turn as cut that never began
		return unsaved(err)
	}
	s.grew.fire()
	return nil
}

// Answer settles one of the running turn's asks.
func (s *Session) Answer(answer agent.Answer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	if s.process == nil || s.process.asks[answer.ID] == nil {
		return Refusal("the agent is no longer waiting for this answer")
	}
	summary, err := s.process.asks[answer.ID].Check(answer)
	if err != nil {
		return Refusal(err.Error())
	}
	if err := s.process.hasRoom(1); err != nil {
		return err
	}
	if err := s.append(agent.Event{Kind: agent.Answered, ID: answer.ID, Text: summary}); err != nil {
		return unsaved(err)
	}
	delete(s.process.asks, answer.ID)
	answer.ID = strings.TrimPrefix(answer.ID, s.process.prefix)
	s.process.offer(agent.Input{Answer: &answer})
	return nil
}

// Stop ends the turn, and returns once all its processes have gone.
func (s *Session) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process != nil {
		s.process.stop()
		s.publish()
		s.awaitExit()
	}
}

func (s *Session) awaitExit() {
	done := s.process.done
	s.mu.Unlock()
	defer s.mu.Lock()
	<-done
}
