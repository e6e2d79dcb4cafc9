package procs

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"
)

// A shell runs a script with a mark, in a session of its own. The script prints the pids that the test needs.
type shell struct {
	*testing.T
	cmd    *exec.Cmd
	stdin  io.Closer
	stdout *bufio.Reader
}

func startShell(t *testing.T, mark, script string) shell {
	s := shell{T: t, cmd: exec.Command("/bin/sh", "-c", script)}
	s.cmd.Env, s.cmd.SysProcAttr = []string{mark, "PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	s.stdin, _ = s.cmd.StdinPipe()
	stdout, _ := s.cmd.StdoutPipe()
	s.stdout = bufio.NewReader(stdout)
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL)
		_ = s.cmd.Wait()
	})
	return s
}

func (s shell) next() Process {
	var pid int
	_, _ = fmt.Fscanln(s.stdout, &pid)
	p, ok := Find(pid)
	if !ok {
		s.Fatalf("no process %d", pid)
	}
	return p
}

func newMark() string { return "TREE_TEST=" + rand.Text() }

// With env -i, Linux shows as little of a process as macOS does of /bin/sleep.
func TestAWatchedTreeEndsAnOrphanThatShowsNoMark(t *testing.T) {
	defer func(was bool) { hidesEnviron = was }(hidesEnviron)
	hidesEnviron = true
	tree := &Tree{Mark: newMark()}
	parent := startShell(t, tree.Mark, `echo $$; env -i sh -c 'echo $$; exec sleep 600' & read line`)
	root, orphan := parent.next(), parent.next()
	tree.Add(root)

	ctx, stop := context.WithCancel(t.Context())
	watched := make(chan struct{})
	go func() { tree.Watch(ctx); close(watched) }()
	for noted := false; !noted; time.Sleep(10 * time.Millisecond) {
		tree.mu.Lock()
		noted = slices.ContainsFunc(tree.noted, orphan.Is)
		tree.mu.Unlock()
	}
	stop()
	<-watched
	for parent.stdin.Close(); root.Alive(); {
		time.Sleep(10 * time.Millisecond)
	}

	if (&Tree{Mark: tree.Mark}).End(0); !orphan.Alive() {
		t.Fatal("the mark alone found it, so this test says nothing")
	}
	if tree.End(0); orphan.Alive() {
		t.Error("it outlived its tree")
	}
}

func TestASparedProcessGoesOnlyWithItsParent(t *testing.T) {
	mark := newMark()
	daemon := startShell(t, mark, `echo $$; read line`).next()
	tool := startShell(t, mark, `echo $$; sh -c 'echo $$; exec sleep 600'; exit`)
	toolShell, command := tool.next(), tool.next()

	tree := &Tree{Mark: mark, Spares: func(p Process) bool { return !p.Is(toolShell) }}
	tree.Add(toolShell)
	tree.End(0)
	if toolShell.Alive() || command.Alive() || !daemon.Alive() {
		t.Errorf("alive: the shell %v, its command %v, the daemon %v", toolShell.Alive(), command.Alive(), daemon.Alive())
	}
}
