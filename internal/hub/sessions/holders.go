package sessions

import (
	"context"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A Saved is one of a CLI's own sessions that the hub does not have.
type Saved struct {
	agent.Saved
	Holder holder.Holder `json:"holder,omitzero"`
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
	others, sessions, holders := []Saved{}, m.all(), holdersOf(a)
	for _, saved := range all {
		if !slices.ContainsFunc(sessions, func(s *Session) bool { return s.isNative(a.Name, saved.ID) }) {
			others = append(others, Saved{saved, holders(saved.ID, saved.Dir).Main()})
		}
	}
	return others, nil
}

func holdersOf(a agent.Agent) func(id, dir string) holder.Holders {
	if a.Files == nil {
		return func(string, string) holder.Holders { return nil }
	}
	return a.Files.Holders()
}

// Watch follows what is done to the sessions outside the hub, until ctx ends. The transcripts
// that it keeps reading are those of the sessions that are held, and of open, which may be nil.
func (m *Manager) Watch(ctx context.Context, open *Session) {
	for isFirst := true; ctx.Err() == nil; isFirst = false {
		if open != nil {
			open.refresh(ctx)
		}
		byAgent := map[string]func(id, dir string) holder.Holders{}
		for _, s := range m.all() {
			view := s.View()
			if s == open || view.native == "" || view.Archived {
				continue
			}
			if byAgent[view.Agent] == nil {
				byAgent[view.Agent] = holdersOf(m.known(view.Agent))
			}
			if isFirst || view.Holder != (holder.Holder{}) || len(byAgent[view.Agent](view.native, view.Dir)) > 0 {
				s.refreshWith(ctx, byAgent[view.Agent])
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func (s *Session) refresh(ctx context.Context) {
	s.refreshWith(ctx, holdersOf(s.manager.known(s.View().Agent)))
}

// refreshWith notes the holder first: what it wrote before it went is then on the page when that says so.
func (s *Session) refreshWith(ctx context.Context, holders func(id, dir string) holder.Holders) {
	s.mirroring.Lock()
	defer s.mirroring.Unlock()
	view := s.View()
	main := holders(view.native, view.Dir).Main()
	s.mirror(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heldBy(main)
}

// heldBy needs s.mu. The hub's own process is listed too, until a moment after it has gone.
func (s *Session) heldBy(other holder.Holder) {
	if s.holder = other; s.process != nil || other.Process.PID != 0 && !other.Process.Alive() {
		s.holder = holder.Holder{}
	}
	s.publish()
}

// claim makes the hub the session's only writer, and copies in what the others wrote. It needs s.mirroring.
func (s *Session) claim(ctx context.Context, a agent.Agent) (release func(), err error) {
	release = func() {}
	if view := s.View(); a.Files != nil && view.native != "" {
		path, _ := a.Files.Transcript(view.native)
		release, err = holder.Claim(path, func() holder.Holders { return a.Files.Holders()(view.native, view.Dir) })
	}
	s.mirror(ctx)
	return release, err
}

// TakeOver ends the processes that have the session open elsewhere. Unless interrupt is set,
// it fails with [holder.ErrWorking] if one of them is in the middle of a turn.
func (s *Session) TakeOver(ctx context.Context, interrupt bool) error {
	defer s.refresh(context.WithoutCancel(ctx))
	s.mirroring.Lock()
	defer s.mirroring.Unlock()
	s.mu.Lock()
	record, isOurs := s.record, s.process != nil
	s.mu.Unlock()
	if isOurs {
		return nil
	}
	err := holdersOf(s.manager.known(record.Agent))(record.Native, record.Dir).End(interrupt)
	if err != nil && err != holder.ErrWorking {
		return Refusal(err.Error())
	}
	return err
}
