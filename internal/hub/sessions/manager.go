// Package sessions runs the hub's sessions: it takes messages, starts turns,
// and writes all that happens to each session's log. It knows no dialect and no
// HTTP. Start with New.
package sessions

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// A Refusal is a request that cannot succeed as it stands. Its text is for the user.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// ErrNotFound is for a session that does not exist.
var ErrNotFound = errors.New("there is no such session")

// queryTimeout bounds a question to a CLI, its start included.
const queryTimeout = 90 * time.Second

// An id names a file or goes on a command line, so it is kept plain.
var plainID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$`)

// Options is what a Manager works with.
type Options struct {
	Store       *store.Store
	Agents      []agent.Agent
	DefaultMode agent.Mode
	Log         *slog.Logger
	// Notify and Limits must not block.
	Notify func(session View, news News)
	Limits func(agentName string, readings []limits.Limit)
	// TurnEnded, if set, must not block either.
	TurnEnded func()
}

// A Manager holds every session.
type Manager struct {
	Options
	ctx      context.Context // of all turns
	shutDown context.CancelFunc
	changed  signal

	creating sync.Mutex
	mu       sync.Mutex
	sessions map[string]*Session
	catalogs map[catalogKey]agent.Catalog
}

// New loads the registry, and marks the turns that were cut.
func New(options Options) *Manager {
	m := &Manager{Options: options, sessions: map[string]*Session{}, catalogs: map[catalogKey]agent.Catalog{}}
	m.ctx, m.shutDown = context.WithCancel(context.Background())
	records, err := m.Store.Records()
	if err != nil {
		m.Log.Warn("read the registry", "error", err)
	}
	for _, record := range records {
		s := m.add(record)
		s.trouble = s.markCut()
		if s.publish(); record.MidTurn || record.Background {
			s.refresh(m.ctx) // its process may have worked on
		}
	}
	return m
}

func (m *Manager) add(record store.Record) *Session {
	s := &Session{manager: m, ID: record.ID, Log: m.Store.Log(record.ID), record: record}
	s.view.Store(&View{Facts: record.Facts, State: Idle, native: record.Native})
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sessions[record.ID] = s
	m.changed.fire()
	return s
}

// Close stops every turn, and returns once their processes have gone.
func (m *Manager) Close() {
	m.shutDown()
	for _, s := range m.all() {
		s.Stop()
	}
}

func (m *Manager) all() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.sessions))
}

// Views lists the sessions, newest first. A session's View is replaced, never
// changed, so comparing pointers tells what is new.
func (m *Manager) Views() []*View {
	views := []*View{}
	for _, s := range m.all() {
		views = append(views, s.View())
	}
	slices.SortFunc(views, func(a, b *View) int { return b.Updated.Compare(a.Updated) })
	return views
}

// Changed is closed at the next change to Views.
func (m *Manager) Changed() <-chan struct{} { return m.changed.next() }

// Get finds a session.
func (m *Manager) Get(id string) (*Session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[id]; s != nil {
		return s, nil
	}
	return nil, ErrNotFound
}

// known is an agent whether or not it is installed, or the zero value.
func (m *Manager) known(name string) agent.Agent {
	for _, a := range m.Agents {
		if a.Name == name {
			return a
		}
	}
	return agent.Agent{}
}

func (m *Manager) agent(name string) (agent.Agent, error) {
	a := m.known(name)
	if a.Name == "" {
		return a, refusef("the hub has no agent named %q", name)
	}
	if _, err := child.Find(a.Program); err != nil {
		return a, Refusal(err.Error())
	}
	return a, nil
}

// A Draft describes a session to create.
type Draft struct {
	ID    string     `json:"id"` // chosen by the client, so that a retry creates nothing more
	Agent string     `json:"agent"`
	Dir   string     `json:"dir"`
	Mode  agent.Mode `json:"mode"`
	Title string     `json:"title"`
	Saved string     `json:"saved"` // one of the CLI's own sessions, to pick up
}

// Create starts a session, or returns the one that the draft already describes.
func (m *Manager) Create(draft Draft) (*Session, error) {
	record, err := m.newRecord(draft)
	if err != nil {
		return nil, err
	}
	m.creating.Lock()
	defer m.creating.Unlock()
	for _, s := range m.all() {
		if s.ID == record.ID || draft.Saved != "" && s.isNative(draft.Agent, draft.Saved) {
			return s, nil
		}
	}
	if err := m.Store.Create(record); err != nil {
		return nil, err
	}
	return m.add(record), nil
}

func (m *Manager) newRecord(draft Draft) (record store.Record, err error) {
	a, err := m.agent(draft.Agent)
	if err != nil {
		return record, err
	}
	record.Native = draft.Saved
	record.Facts = store.Facts{
		ID: cmp.Or(draft.ID, rand.Text()), Agent: a.Name, Title: agent.Headline(draft.Title),
		Mode: cmp.Or(draft.Mode, m.DefaultMode), Notify: true, Updated: time.Now(),
	}
	if !plainID.MatchString(record.ID) || draft.Saved != "" && !plainID.MatchString(draft.Saved) {
		return record, Refusal("an id may hold only letters, digits, - and _")
	}
	if record.Dir, err = folder(draft.Dir); err != nil {
		return record, err
	}
	return record, checkMode(a, record.Mode)
}

func checkMode(a agent.Agent, mode agent.Mode) error {
	if _, ok := a.Allows[mode]; !ok {
		return refusef("%s has no mode %q", a.Name, mode)
	}
	return nil
}

// folder resolves symlinks, as the CLIs do when they file a session under its folder.
func folder(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() || !filepath.IsAbs(path) {
		return "", refusef("%q is not a folder on this machine: give its full path", path)
	}
	return filepath.EvalSymlinks(path)
}

// Delete ends a session's turn and removes its files. The CLI's own transcript stays.
func (m *Manager) Delete(s *Session) error {
	s.mu.Lock()
	s.deleted = true
	s.mu.Unlock()
	s.Stop()
	m.mu.Lock()
	delete(m.sessions, s.ID)
	m.mu.Unlock()
	m.changed.fire()
	return m.Store.Delete(s.ID)
}

// A signal wakes any number of waiters, and never waits for them.
type signal struct {
	mu      sync.Mutex
	channel chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.channel == nil {
		s.channel = make(chan struct{})
	}
	return s.channel
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.channel != nil {
		close(s.channel)
		s.channel = nil
	}
}
