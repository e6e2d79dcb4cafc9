package procs

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	killPatience = 4 * time.Second
	watchEvery   = 500 * time.Millisecond
)

// hidesEnviron is true of macOS, for its own programs, such as /bin/zsh and /bin/sleep.
var hidesEnviron = runtime.GOOS == "darwin"

// A Tree is a program and all that it started. They are found by a mark in the environment
// that they inherit, and by their parents, as one may drop the mark or hide it.
type Tree struct {
	// Mark is the start of a NAME=value entry. With none, the tree is what was added.
	Mark string
	// Spares, if set, picks marked processes that go only with their parent, such as daemons.
	Spares func(Process) bool

	mu    sync.Mutex
	noted []Process
}

// Mark is the rest of the process's first environment entry that starts with prefix.
func (p Process) Mark(prefix string) (rest string, ok bool) {
	for _, entry := range p.Environ() {
		if rest, ok := strings.CutPrefix(entry, prefix); ok {
			return rest, true
		}
	}
	return "", false
}

// Add makes a process part of the tree, whatever its environment shows.
func (t *Tree) Add(p Process) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noted = append(t.noted, p)
}

// Note remembers the tree's processes, so that End finds them after their parents have gone.
func (t *Tree) Note() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noted = t.members(nil)
}

// Watch keeps noting until ctx ends, on a system where a mark cannot be relied on. Elsewhere it returns at once.
func (t *Tree) Watch(ctx context.Context) {
	for hidesEnviron {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchEvery):
			t.Note()
		}
	}
}

// End ends the tree, and looks again for what was forked meanwhile. With any patience, it asks before it kills.
func (t *Tree) End(patience time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var left []Process
	if patience > 0 {
		left = t.members(nil)
		signalAll(left, syscall.SIGTERM, patience)
	}
	for range 3 {
		if left = t.members(left); len(left) == 0 {
			return
		}
		signalAll(left, syscall.SIGKILL, killPatience)
	}
}

// members is the marked, the noted and the given processes, with their descendants.
// An agent can restart the kit, so this process and the shells that run it are left out.
func (t *Tree) members(given []Process) []Process {
	own := slices.DeleteFunc(Lineage(), func(p Process) bool { return p.Group != syscall.Getpgrp() })
	var members []Process
	others := map[int][]Process{} // by parent
	for _, p := range All() {
		switch {
		case slices.ContainsFunc(own, p.Is):
		case slices.ContainsFunc(given, p.Is) || t.has(p):
			members = append(members, p)
		default:
			others[p.Parent] = append(others[p.Parent], p)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, others[members[i].PID]...)
	}
	return members
}

func (t *Tree) has(p Process) bool {
	marked := false
	if t.Mark != "" {
		_, marked = p.Mark(t.Mark)
	}
	return (marked || slices.ContainsFunc(t.noted, p.Is)) && (t.Spares == nil || !t.Spares(p))
}

// signalAll waits until they have gone, or for patience. The leader of a group takes its group with it.
func signalAll(processes []Process, signal syscall.Signal, patience time.Duration) {
	for _, p := range processes {
		if !p.Alive() {
			continue
		}
		target := p.PID
		if p.Group == p.PID && p.Group != syscall.Getpgrp() {
			target = -p.Group
		}
		_ = syscall.Kill(target, signal) // it may have just gone
	}
	deadline := time.Now().Add(patience)
	for slices.ContainsFunc(processes, Process.Alive) && time.Now().Before(deadline) {
		time.Sleep(10 * time.Millisecond)
	}
}
