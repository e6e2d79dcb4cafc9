package harness

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Command prepares a program to run in Project with the home's environment.
// A bare name is looked up on the home's PATH.
func (h *Home) Command(name string, args ...string) *exec.Cmd {
	cmd := &exec.Cmd{Path: name, Args: append([]string{name}, args...), Dir: h.Project, Env: h.Environ()}
	cmd.WaitDelay = time.Second // a detached child may keep the output open
	if strings.Contains(name, "/") {
		return cmd
	}
	for _, dir := range filepath.SplitList(h.Env["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			cmd.Path = path
			return cmd
		}
	}
	cmd.Err = &exec.Error{Name: name, Err: exec.ErrNotFound}
	return cmd
}

// A Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int // -1 after a signal
}

// Run runs a program to its end, whatever its exit code.
func (h *Home) Run(t testing.TB, name string, args ...string) Result {
	t.Helper()
	return Start(t, h.Command(name, args...)).Wait(t)
}

// MustRun is Run for a program that must succeed. It returns the standard output.
func (h *Home) MustRun(t testing.TB, name string, args ...string) string {
	t.Helper()
	result := h.Run(t, name, args...)
	if result.Code != 0 {
		t.Fatalf("%s %q: exit %d\n%s%s", name, args, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// A Process is a program that a test has started.
type Process struct {
	Cmd            *exec.Cmd
	stdout, stderr syncBuffer
	exited         chan struct{}
	err            error
}

// Start starts cmd, keeping its output, and stops it when t ends.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	must(t, cmd.Start())
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(p.Stop)
	return p
}

// Output is the standard output so far, then the standard error.
func (p *Process) Output() string { return p.stdout.String() + p.stderr.String() }

// Exited reports whether the program has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Wait waits for the program to end by itself.
func (p *Process) Wait(t testing.TB) Result {
	t.Helper()
	select {
	case <-p.exited:
	case <-time.After(3 * Patience): // it may be compiling
		t.Fatalf("%s has not ended:\n%s", p.Cmd, p.Output())
	}
	if _, exited := errors.AsType[*exec.ExitError](p.err); !exited && !errors.Is(p.err, exec.ErrWaitDelay) {
		must(t, p.err)
	}
	return Result{p.stdout.String(), p.stderr.String(), p.Cmd.ProcessState.ExitCode()}
}

// Stop ends the program with SIGTERM, or SIGKILL if it lingers.
func (p *Process) Stop() {
	p.Cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(20 * time.Second):
		p.Cmd.Process.Kill()
		<-p.exited
	}
}

type syncBuffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}
