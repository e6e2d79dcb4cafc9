package helper

import (
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// otherHolders leaves out the server's own processes.
func otherHolders(claudeDir string) map[string]holder.Holders {
	all := holder.All(claudeDir)
	for id, holders := range all {
		holders = slices.DeleteFunc(holders, func(h holder.Holder) bool {
			return (h.Place == holder.CloudCLI || h.Place == holder.Elsewhere) && isServers(h.Process)
		})
		for i := range holders {
			if holders[i].Place == holder.CloudCLI {
				holders[i].Place = "another CloudCLI"
			}
		}
		if all[id] = holders; len(holders) == 0 {
			delete(all, id)
		}
	}
	return all
}

// isServers allows for a claude that is a wrapper script.
func isServers(p procs.Process) bool {
	for alive := true; alive; p, alive = procs.Find(p.Parent) {
		if p.Parent == os.Getppid() {
			return true
		}
	}
	return false
}

func mainHolders(claudeDir string) map[string]holder.Holder {
	main := map[string]holder.Holder{}
	for id, holders := range otherHolders(claudeDir) {
		main[id] = holders.Main()
	}
	return main
}

// claims are the sessions in which the server may start a process.
type claims struct {
	mu   sync.Mutex
	held map[string]func() // how to release each
}

// claim returns why the server may not, or "".
func (c *claims) claim(r request) (refusal string) {
	path, _ := r.transcript()
	release, err := holder.Claim(path, func() holder.Holders { return otherHolders(r.ClaudeHome)[r.Session] })
	if err != nil {
		return err.Error()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier := c.held[r.Session]; earlier != nil { // the server had given up on that answer
		earlier()
	}
	c.held[r.Session] = release
	return ""
}

func (c *claims) release(session string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if release := c.held[session]; release != nil {
		release()
		delete(c.held, session)
	}
}

func (r request) takeOver() (isDone bool, err error) {
	err = otherHolders(r.ClaudeHome)[r.Session].End(r.Interrupt)
	if errors.Is(err, holder.ErrWorking) {
		return false, nil
	}
	return err == nil, err
}

func (r request) terminalCommand() (string, error) {
	path, err := r.transcript()
	if err != nil || path == "" {
		return "", errors.Join(err, errors.New("nothing of this chat has been saved yet"))
	}
	dir, err := transcript.Directory(path)
	var environ []string
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		environ = []string{"CLAUDE_CONFIG_DIR=" + r.ClaudeHome}
	}
	return holder.TerminalCommand(dir, environ, holder.Resume(r.Session)), err
}
