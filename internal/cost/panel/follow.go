package panel

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/running"
)

// A Target says which session a panel shows. The first field that is set decides.
type Target struct {
	PID       int    // of a Claude Code: its session, through /clear and resume, until it exits
	SessionID string // one session, running or not
	Directory string // the only Claude Code that runs there, whenever there is one
}

// A follower keeps to one Claude Code process. Transcripts cannot tell which session is the one beside a panel.
type follower struct {
	Target
	claudeDir string
	process   procs.Process // zero until there is one
	session   running.Session
	noSession string
	endedAt   time.Time
	entry     fileWatch
}

func newFollower(claudeDir string, target Target) (*follower, error) {
	f := &follower{Target: target, claudeDir: claudeDir, noSession: "Waiting for the session to start."}
	f.session.ID = target.SessionID
	if target.PID != 0 {
		var ok bool
		if f.process, ok = procs.Find(target.PID); !ok {
			return nil, fmt.Errorf("process %d is not running: \"claude agents --json\" lists the sessions that are", target.PID)
		}
	}
	return f, nil
}

// follow notices a /clear or a resume. It is cheap enough to call at every tick.
func (f *follower) follow() {
	pid := f.process.PID
	if pid == 0 || !f.endedAt.IsZero() || !f.entry.changed(running.File(f.claudeDir, pid)) {
		return
	}
	if session, ok := running.ByPID(f.claudeDir, pid); ok {
		f.session = session
	}
}

// check notices that the process has ended, or that there is one to follow.
func (f *follower) check(now time.Time) {
	if f.process.PID != 0 && f.endedAt.IsZero() {
		if f.process.Alive() {
			return
		}
		f.endedAt = now
	}
	if f.PID != 0 || f.SessionID != "" {
		return
	}
	here := slices.DeleteFunc(running.Running(f.claudeDir), func(s running.Session) bool {
		return !s.Interactive() || s.Dir != f.Directory
	})
	switch len(here) {
	case 0:
		f.noSession = "No Claude Code is running in this folder."
	case 1:
		if process, ok := procs.Find(here[0].PID); ok {
			f.process, f.session, f.endedAt = process, here[0], time.Time{}
		}
	default:
		var choices []string
		for _, session := range here {
			choices = append(choices, fmt.Sprintf("--pid %d (%s)", session.PID, session.Name))
		}
		f.noSession = "Several sessions run in this folder. Choose one: " + strings.Join(choices, " or ") + "."
	}
}

// isOver is true once a panel has outlived the process that it was opened for.
func (f *follower) isOver() bool { return f.PID != 0 && !f.endedAt.IsZero() }
