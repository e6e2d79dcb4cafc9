package child

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
)

const (
	stopPatience = 2 * time.Second
	// ExitPatience is how long a CLI gets to leave once its input has ended.
	ExitPatience = 15 * time.Second
)

// A Child is a running CLI that reads and writes lines of JSON. Its methods
// are for one goroutine, which must end with Close or Stop.
type Child struct {
	// Lines is closed once the CLI has exited.
	Lines <-chan string

	cmd    *exec.Cmd
	tree   *procs.Tree
	stdin  io.WriteCloser
	sent   chan struct{} // closed when all that was sent so far is written
	stderr tail
}

// Start runs a command in dir, in a session of its own, away from the hub's terminal.
func (l *Launcher) Start(dir string, command ...string) (*Child, error) {
	path, err := Find(command[0])
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("the session's folder is gone: %w", err)
	}
	lines := make(chan string, 64)
	c := &Child{Lines: lines, cmd: exec.Command(path, command[1:]...), tree: &procs.Tree{Mark: l.newMark()}, sent: make(chan struct{})}
	close(c.sent)
	output, stdout := io.Pipe()
	c.cmd.Dir, c.cmd.Stdout, c.cmd.Stderr = dir, stdout, &c.stderr
	c.cmd.Env = append([]string{c.tree.Mark}, l.environ...)
	c.cmd.Env = append(c.cmd.Env, "PWD="+dir)
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	c.cmd.WaitDelay = stopPatience // a daemon may have inherited the pipes
	if c.stdin, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := c.cmd.Start(); err != nil {
		return nil, err
	}
	if p, ok := procs.Find(c.cmd.Process.Pid); ok {
		c.tree.Add(p)
	}
	running, exited := context.WithCancel(context.Background())
	go c.tree.Watch(running)
	go func() {
		defer exited()
		_ = c.cmd.Wait() // Failure reports the status
		stdout.Close()
	}()
	go func() {
		defer close(lines)
		for line := range ReadLines(output) {
			lines <- line
		}
	}()
	return c, nil
}

// Send writes a frame. It never waits, so a CLI that has stopped reading can still be stopped.
func (c *Child) Send(frame any) {
	c.inOrder(func() { _ = json.NewEncoder(c.stdin).Encode(frame) }) // a broken pipe shows as the end of Lines
}

// EndInput closes the CLI's standard input, after what was sent.
func (c *Child) EndInput() { c.inOrder(func() { c.stdin.Close() }) }

func (c *Child) inOrder(write func()) {
	previous, done := c.sent, make(chan struct{})
	c.sent = done
	go func() {
		defer close(done)
		<-previous
		write()
	}()
}

// Close lets the CLI leave. What it detached on purpose, such as a server, runs on.
func (c *Child) Close() {
	c.EndInput()
	if !c.drain(ExitPatience) {
		c.Stop(nil)
	}
}

// Stop ends the CLI and all that it started. It gets the farewell frame, if
// any, and a moment to save its session.
func (c *Child) Stop(farewell any) {
	c.tree.Note() // before any of them is orphaned
	if farewell != nil {
		c.Send(farewell)
		c.EndInput()
		c.drain(stopPatience)
	}
	c.tree.End(termPatience)
	c.drain(ExitPatience)
}

func (c *Child) drain(patience time.Duration) (exited bool) {
	timeout := time.After(patience)
	for {
		select {
		case _, open := <-c.Lines:
			if !open {
				return true
			}
		case <-timeout:
			return false
		}
	}
}

// ErrTerminated is the failure of a CLI that another program has asked to exit.
var ErrTerminated = errors.New("the CLI was ended from outside")

// Failure explains an exit that came too soon. Call it once Lines is closed.
func (c *Child) Failure() error {
	status := c.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signal() == syscall.SIGTERM || status.ExitStatus() == 128+int(syscall.SIGTERM) {
		return ErrTerminated
	}
	message := fmt.Sprintf("%s ended early (%v)", filepath.Base(c.cmd.Path), c.cmd.ProcessState)
	for line := range strings.Lines(c.stderr.String()) {
		message += "\n" + terminal.Clean(strings.TrimSpace(line))
	}
	return errors.New(message)
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.data))
}
