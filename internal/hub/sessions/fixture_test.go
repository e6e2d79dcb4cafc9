package sessions

import (
	"context"
	"log/slog"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// A fixture is one session of a scripted agent.
type fixture struct {
	*Session
	t      *testing.T
	driver *agenttest.Driver
	news   chan News
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T, script func(context.Context, agent.Process) error) *fixture {
	f := &fixture{t: t, driver: &agenttest.Driver{Script: script}, news: make(chan News, 100)}
	var err error
	f.Session, err = f.load(t.TempDir()).Create(Draft{Agent: "fake", Dir: t.TempDir()})
	must(t, err)
	return f
}

func (f *fixture) load(dir string) *Manager {
	files, err := store.Open(dir)
	must(f.t, err)
	m := New(Options{
		Store: files, Agents: []agent.Agent{f.driver.Agent(), {Name: "absent", Program: "no-such-cli"}},
		DefaultMode: agent.ModeAsk, Log: slog.New(slog.DiscardHandler), Notify: func(_ View, news News) { f.news <- news },
	})
	f.t.Cleanup(func() { m.Close(); files.Close() })
	return m
}

// crash goes on with a copy of the files as they are now, which is what kill -9 leaves.
func (f *fixture) crash() {
	dir := f.t.TempDir()
	must(f.t, os.CopyFS(dir, os.DirFS(f.manager.Store.Dir)))
	var err error
	f.Session, err = f.load(dir).Get(f.ID)
	must(f.t, err)
}

func (f *fixture) say(id string) error { return f.Send(f.t.Context(), Message{ID: id, Text: id}) }

func (f *fixture) waitExit() {
	agenttest.Eventually(f.t, "the CLI to exit", func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.process == nil
	})
}

func (f *fixture) events() (events []agent.Event) {
	end, _ := f.Log.End()
	for at := store.Beginning; at < end; {
		entries, next, err := f.Log.Read(at, end)
		must(f.t, err)
		for _, entry := range entries {
			events = append(events, entry.Event)
		}
		at = next
	}
	return events
}

func (f *fixture) want(outline ...string) {
	f.t.Helper()
	f.waitExit()
	if diff := cmp.Diff(outline, agenttest.Outline(f.events())); diff != "" {
		f.t.Error(diff)
	}
}
