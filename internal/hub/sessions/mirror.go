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

// Watch follows what a terminal does to the session, until ctx ends. A
// transcript can be huge, so it rests several times as long as it works.
func (s *Session) Watch(ctx context.Context) {
	for ctx.Err() == nil {
		began := time.Now()
		s.refresh(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(max(time.Second, 3*time.Since(began))):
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
	record, busy := s.record, s.run != nil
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
	if !changed {
		return
	}

	query, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	history, err := a.History(query, record.Native, record.Dir)
	if ctx.Err() != nil {
		return
	}
	mirror := store.Mirror{Stamp: probe.Stamp, Copied: len(history)}
	fresh := unseen(history, record.Mirror)
	if err != nil {
		mirror.Anchor, mirror.Copied = record.Mirror.Anchor, record.Mirror.Copied
		fresh = []agent.Event{{Kind: agent.Notice, Failed: true, Text: "Could not read " + a.Name + "'s own transcript: " + err.Error()}}
	}
	s.amend(func() error {
		if err := s.append(fresh...); err != nil {
			return err
		}
		if s.record.Mirror = mirror; len(fresh) > 0 {
			s.record.Updated = time.Now()
		}
		return nil
	})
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

// unseen is the part of a CLI's history that the log lacks. After a turn in
// the hub, that begins with the prompt that follows the hub's last.
func unseen(history []agent.Event, mirror store.Mirror) []agent.Event {
	if mirror.Anchor == "" {
		return history[min(mirror.Copied, len(history)):]
	}
	next := len(history)
	for i, event := range slices.Backward(history) {
		if event.Kind != agent.User || (agent.Message{Text: event.Text}).IsCommand() {
			continue
		}
		if agent.Headline(event.Text) == mirror.Anchor {
			return history[next:]
		}
		next = i
	}
	return nil
}

// nativeIs saves the CLI's id for the session, which /clear changes. It needs s.mu.
func (s *Session) nativeIs(id string) error {
	if id == s.record.Native || id != "" && !plainID.MatchString(id) {
		return nil
	}
	if s.record.Native != "" {
		s.record.Mirror, s.record.Context = store.Mirror{Anchor: s.run.anchor}, agent.Context{}
	}
	s.record.Native = id
	return s.save()
}
