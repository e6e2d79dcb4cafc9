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
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
)

const (
	markVariable = holder.HubMark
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

// Sweep ends every process of this hub, or of an earlier one on the same folder.
// It spares what this hub runs in, such as a tmux that an agent started.
func (l *Launcher) Sweep() {
	lineage := procs.Lineage()
	tree := procs.Tree{Mark: l.mark, Spares: func(p procs.Process) bool { return slices.ContainsFunc(lineage, p.Is) }}
	tree.End(termPatience)
}
