package sessions

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// unchanging stands for the stamp of a transcript that is missing, or that the hub cannot look at.
// A session just picked up has no stamp at all, so it is read once.
const unchanging = "none"

func stampOf(a agent.Agent, native string) string {
	if a.Files != nil {
		if _, stamp := a.Files.Transcript(native); stamp != "" {
			return stamp
		}
	}
	return unchanging
}

// mirror copies in what was said outside the hub. It needs s.mirroring, which
// keeps other writers from the log, so that s.mu is free during a long read.
func (s *Session) mirror(ctx context.Context) {
	s.mu.Lock()
	record, busy := s.record, s.process != nil
	s.mu.Unlock()
	a, err := s.manager.agent(record.Agent)
	if busy || record.Native == "" || err != nil || stampOf(a, record.Native) == record.Mirror.Stamp {
		return
	}
	if record.Mirror.IsUpgraded && a.Files != nil {
		record.Mirror.Title = titleOf(ctx, a, record)
	}
	next, err := s.reconcile(ctx, a, record, false)
	if err != nil && ctx.Err() != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	if err == nil {
		if s.adopt(next); next.grew {
			s.record.Updated = time.Now()
		}
		err = s.save()
	}
	if err != nil {
		s.trouble = unsaved(err)
	}
}

// titleOf reads a whole transcript for its name. One that cannot be read has none.
func titleOf(ctx context.Context, a agent.Agent, record store.Record) (title string) {
	_, _ = a.History(ctx, record.Native, record.Dir, agent.Place{}, func(event agent.Event) {
		if event.Kind == agent.TitleIs {
			title = agent.Headline(event.Text)
		}
	})
	return title
}

// A reconciled is where the log and the transcript agree.
type reconciled struct {
	store.Mirror
	grew      bool // the log did
	isRenamed bool // each process repeats the old name, so only another counts
}

// reconcile brings the log into line with what the agent's transcript has gained since they last agreed.
// isWhole says that a process of the hub's has just ended in good order.
func (s *Session) reconcile(ctx context.Context, a agent.Agent, record store.Record, isWhole bool) (next reconciled, err error) {
	next.Mirror = store.Mirror{Stamp: stampOf(a, record.Native), Place: record.Mirror.Place, Title: record.Mirror.Title}
	live, err := s.readLive(record.Mirror, isWhole)
	if err != nil {
		return next, err
	}
	before, _ := s.Log.End() // it has just been read
	isPickUp := before == store.Beginning
	savesNothing := isWhole && next.Stamp == unchanging // it has answered all the same
	if isPickUp || a.Files != nil && !savesNothing {
		err = s.copyIn(ctx, a, record, live, &next.Mirror, isPickUp)
	}
	next.LogEnd, _ = s.Log.End()
	next.grew, next.isRenamed = next.LogEnd > before, next.Title != record.Mirror.Title
	return next, err
}

func (s *Session) copyIn(ctx context.Context, a agent.Agent, record store.Record, live *liveCopy, next *store.Mirror, isPickUp bool) error {
	query, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	defer s.grew.fire()
	var unread error
	err := s.Log.AppendFrom(func(add func(agent.Event)) error {
		place, err := a.History(query, record.Native, record.Dir, next.Place, func(event agent.Event) {
			if event.Kind == agent.TitleIs {
				next.Title = agent.Headline(event.Text)
			} else {
				live.pass(event, add)
			}
		})
		// A transcript that was never begun, or has been cleaned away, has nothing to add.
		if err != nil && (isPickUp || !errors.Is(err, fs.ErrNotExist)) {
			unread = err
			return err
		}
		next.Place = place
		live.finish(add)
		return nil
	})
	if unread == nil || ctx.Err() != nil {
		return err
	}
	return s.Log.Append(agent.Event{Kind: agent.Notice, Failed: true, Text: "Could not read " + a.Name + "'s own transcript: " + unread.Error()})
}

// The methods below need s.mu.

func (s *Session) adopt(next reconciled) {
	if next.isRenamed && next.Title != s.record.Title {
		s.record.Title, s.record.Named = next.Title, false
	}
	s.record.Mirror = next.Mirror
}

// nativeIs saves the CLI's id for the session, which /clear changes.
func (s *Session) nativeIs(id string) (err error) {
	if id == s.record.Native || id != "" && !plainID.MatchString(id) {
		return nil
	}
	if s.record.Native != "" {
		s.record.Context = agent.Context{}
	}
	s.record.Native, s.record.Mirror.Place = id, agent.Place{}
	if s.record.Mirror.ChangedAt, err = s.Log.End(); err != nil {
		return err
	}
	return s.save()
}
