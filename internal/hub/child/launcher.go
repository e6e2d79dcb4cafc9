// Package child runs the agents' CLIs so that none of their processes is ever
// lost. Each is marked in its environment, which its own children inherit, so
// the mark finds a tool's shell in a group of its own, even after a crash.
package child

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
)

const (
	markVariable = "CLOUDCLI_HUB_CHILD"
	termPatience = 4 * time.Second // kimi takes about three to exit
)

// withheld never reaches a child. Claude Code would bill the API key in place
// of the subscription, and PORT and DATA_DIR are the hub's, not those of a server that the agent starts.
var withheld = []string{"ANTHROPIC_API_KEY", "PORT", "DATA_DIR", markVariable}

// A Launcher starts the children of one hub.
type Launcher struct {
	environ []string
	mark    string // what every child's mark starts with
}

// NewLauncher is for the hub that holds the lock on dataDir, a path without
// symlinks. As only one can, whatever bears this mark is its own.
func NewLauncher(dataDir string, environ []string) *Launcher {
	environ = slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(withheld, name)
	})
	owner := sha256.Sum256(fmt.Append(nil, os.Getuid(), ":", dataDir))
	return &Launcher{environ: environ, mark: fmt.Sprintf("%s=%x.", markVariable, owner[:12])}
}

// With is a Launcher whose children get these NAME=value entries too.
func (l *Launcher) With(entries ...string) *Launcher {
	return &Launcher{environ: slices.Concat(l.environ, entries), mark: l.mark}
}

func (l *Launcher) newMark() string { return l.mark + rand.Text() }

// Find looks a program up, with an error fit to show.
func Find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is not installed, or not on the hub's PATH", program)
	}
	return path, nil
}

// Owns reports whether a process was started by this hub, or by one of its children.
func (l *Launcher) Owns(p procs.Process) bool { return hasMark(p, l.mark) }

// Sweep ends every process of this hub, or of an earlier one on the same folder.
func (l *Launcher) Sweep() { endAll(l.mark, nil) }

func hasMark(p procs.Process, mark string) bool {
	return slices.ContainsFunc(p.Environ(), func(entry string) bool { return strings.HasPrefix(entry, mark) })
}

// family is the marked and the known processes, with their descendants, which
// may have dropped the mark. An agent can restart the hub, so the hub and its
// ancestors are left out.
func family(mark string, known []procs.Process) []procs.Process {
	spared := map[int]bool{}
	for p, ok := procs.Find(os.Getpid()); ok && !spared[p.PID]; p, ok = procs.Find(p.Parent) {
		spared[p.PID] = true
	}
	var members []procs.Process
	others := map[int][]procs.Process{} // by parent
	for _, p := range procs.All() {
		switch {
		case spared[p.PID]:
		case slices.ContainsFunc(known, p.Is) || hasMark(p, mark):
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

// endAll asks first, then insists, and looks again for what was forked meanwhile.
func endAll(mark string, known []procs.Process) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGKILL} {
		if known = family(mark, known); len(known) == 0 {
			return
		}
		for _, p := range known {
			if p.Alive() {
				_ = syscall.Kill(p.PID, signal) // it may have just gone
			}
		}
		deadline := time.Now().Add(termPatience)
		for slices.ContainsFunc(known, procs.Process.Alive) && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		}
	}
}
