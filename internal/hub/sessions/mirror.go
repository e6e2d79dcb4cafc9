package sessions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// A Saved is one of a CLI's own sessions that the hub does not have.
type Saved struct {
	agent.Saved
	Open bool `json:"open"` // in a terminal
}

// Saved lists what can be picked up in a folder, or everywhere if dir is "".
func (m *Manager) Saved(ctx context.Context, agentName, dir string) ([]Saved, error) {
	a, err := m.agent(agentName)
	if err == nil && dir != "" {
		dir, err = folder(dir)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	all, err := a.Saved(ctx, dir)
	if err != nil {
		return nil, Refusal(err.Error())
	}
	others, sessions := []Saved{}, m.all()
	for _, saved := range all {
		if !slices.ContainsFunc(sessions, func(s *Session) bool { return s.isNative(a.Name, saved.ID) }) {
			probe := a.Probe(saved.ID, saved.Dir)
			others = append(others, Saved{saved, probe.Open || probe.Nearby})
		}
	}
	return others, nil
}

// Watch follows what a terminal does to the session, until ctx ends.
func (s *Session) Watch(ctx context.Context) {
	for ctx.Err() == nil {
		s.refresh(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

// RefreshReadOnly looks again at the sessions that a terminal had open.
func (m *Manager) RefreshReadOnly(ctx context.Context) {
	for _, s := range m.all() {
		if s.View().ReadOnly {
			s.refresh(ctx)
		}
	}
}

func (s *Session) refresh(ctx context.Context) {
	s.mirroring.Lock()
	defer s.mirroring.Unlock()
	s.mirror(ctx)
}

// mirror copies in what was said outside the hub, and notes whether a terminal
// has the session open. It needs s.mirroring.
func (s *Session) mirror(ctx context.Context) {
	s.mu.Lock()
	record, busy := s.record, s.process != nil
	s.mu.Unlock()
	a, err := s.manager.agent(record.Agent)
	if busy || record.Native == "" || err != nil {
		return
	}
	probe := probeOf(a, record)
	changed := probe.Stamp != record.Mirror.Stamp
	// A process nearby is taken to have the session once that has changed without the hub.
	if readOnly := probe.Open || probe.Nearby && (changed || record.ReadOnly); readOnly != record.ReadOnly {
		s.amend(func() error {
			s.record.ReadOnly = readOnly
			return nil
		})
	}
	if changed {
		s.copyHistory(ctx, a, record, probe.Stamp)
	}
}

// copyHistory leaves s.mu free while it reads, as s.mirroring keeps other writers from the log.
func (s *Session) copyHistory(ctx context.Context, a agent.Agent, record store.Record, stamp string) {
	query, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	mirror, added := store.Mirror{Stamp: stamp}, false
	var unread error
	err := s.Log.AppendFrom(func(add func(agent.Event)) error {
		mirror.Copied, unread = readUnseen(query, a, record, func(event agent.Event) {
			added = true
			add(event)
		})
		return unread
	})
	if err != nil && ctx.Err() != nil {
		return
	}
	s.amend(func() error {
		defer s.grew.fire()
		switch {
		case unread != nil:
			s.record.Mirror.Stamp, s.record.Updated = stamp, time.Now()
			return s.append(agent.Event{Kind: agent.Notice, Failed: true, Text: "Could not read " + a.Name + "'s own transcript: " + unread.Error()})
		case err != nil:
			return err
		case added:
			s.record.Updated = time.Now()
		}
		s.record.Mirror = mirror
		return nil
	})
}

// readUnseen emits the part of a CLI's history that the log lacks. After a turn
// in the hub, that begins with the prompt that follows the hub's last.
func readUnseen(ctx context.Context, a agent.Agent, record store.Record, emit func(agent.Event)) (next int64, err error) {
	from, anchored := record.Mirror.Copied, true
	if record.Mirror.Anchor != "" {
		from, anchored = 0, false
	} else if !record.Mirror.Commanded {
		return a.History(ctx, record.Native, record.Dir, from, emit)
	}
	var later []agent.Event // held, as a prompt like the hub's can come again
	next, err = a.History(ctx, record.Native, record.Dir, from, func(event agent.Event) {
		isPrompt := event.Kind == agent.User && !(agent.Message{Text: event.Text}).IsCommand()
		switch {
		case isPrompt && record.Mirror.Anchor != "" && agent.Headline(event.Text) == record.Mirror.Anchor:
			anchored, later = true, nil
		case isPrompt && anchored || len(later) > 0:
			later = append(later, event)
		}
	})
	for _, event := range later {
		emit(event)
	}
	return next, err
}

// probeOf always has a stamp, so that a session just picked up, which has none, is read once.
func probeOf(a agent.Agent, record store.Record) agent.Probe {
	probe := a.Probe(record.Native, record.Dir)
	probe.Stamp = cmp.Or(probe.Stamp, "none")
	return probe
}

func (s *Session) amend(change func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	err := change()
	if err == nil {
		err = s.save()
	}
	if err != nil {
		s.trouble = unsaved(err)
	}
}

// nativeIs saves the CLI's id for the session, which /clear changes. It needs s.mu.
func (s *Session) nativeIs(id string) error {
	if id == s.record.Native || id != "" && !plainID.MatchString(id) {
		return nil
	}
	if s.record.Native != "" {
		s.record.Mirror = store.Mirror{Anchor: s.process.anchor, Commanded: s.record.Mirror.Commanded}
		s.record.Context = agent.Context{}
	}
	s.record.Native = id
	return s.save()
}
