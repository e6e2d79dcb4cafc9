package sessions

import (
	"context"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// Commands differ by folder, as a repository can bring its own.
type catalogKey struct{ agent, dir string }

// Catalog is the session's models and commands: from its last turn, or else from asking the CLI.
func (s *Session) Catalog(ctx context.Context) (agent.Catalog, error) {
	view := s.View()
	if known := s.remember(agent.Catalog{}); known.Models != nil && known.Commands != nil {
		return known, nil
	}
	a, err := s.manager.agent(view.Agent)
	if err != nil {
		return agent.Catalog{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	catalog, err := a.Catalog(ctx, view.Dir)
	if err != nil {
		return catalog, Refusal(err.Error())
	}
	return s.remember(catalog), nil
}

// remember adds what is known in news to the cache, and returns the whole.
func (s *Session) remember(news agent.Catalog) agent.Catalog {
	m, key := s.manager, catalogKey{s.View().Agent, s.View().Dir}
	m.mu.Lock()
	defer m.mu.Unlock()
	catalog := m.catalogs[key]
	if news.Models != nil {
		catalog.Models = news.Models
	}
	if news.Commands != nil {
		catalog.Commands = news.Commands
	}
	m.catalogs[key] = catalog
	return catalog
}
