// Package running reads the registry that each running Claude Code
// keeps in sessions/PID.json under its own folder.
package running

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
)

// A Session is a Claude Code process and the conversation that it has open.
type Session struct {
	PID        int    `json:"pid"`
	ID         string `json:"sessionId"` // changes with /clear
	Dir        string `json:"cwd"`
	Name       string `json:"name"`
	Status     string `json:"status"` // idle, busy or waiting
	WaitingFor string `json:"waitingFor"`
	Entrypoint string `json:"entrypoint"`
	Job        string `json:"jobId"`     // of a session begun with --bg
	StartedAt  int64  `json:"startedAt"` // Unix milliseconds
	ProcStart  string `json:"procStart"`
}

// Interactive tells a session in a terminal from a -p run, which registers too.
func (s Session) Interactive() bool { return s.Entrypoint == "cli" }

// InTurn is true too while the turn waits for an answer. A dialog such as /config is no turn.
func (s Session) InTurn() bool {
	return s.Status == "busy" || s.Status == "waiting" && s.WaitingFor != "dialog open"
}

// Running lists the sessions whose process is alive.
func Running(claudeDir string) []Session {
	entries, _ := os.ReadDir(filepath.Join(claudeDir, "sessions"))
	var running []Session
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if pid, err := strconv.Atoi(name); isJSON && err == nil {
			if s, ok := ByPID(claudeDir, pid); ok {
				running = append(running, s)
			}
		}
	}
	return running
}

// File is a process's entry, which changes with its session and status.
func File(claudeDir string, pid int) string {
	return filepath.Join(claudeDir, "sessions", strconv.Itoa(pid)+".json")
}

// ByPID is the session of one process, if that is alive.
func ByPID(claudeDir string, pid int) (Session, bool) {
	var s Session
	data, err := os.ReadFile(File(claudeDir, pid))
	if err != nil || json.Unmarshal(data, &s) != nil || s.PID != pid || !s.alive() {
		return Session{}, false
	}
	return s, true
}

// alive guards against a file left by SIGKILL, whose PID may since have been reused.
func (s Session) alive() bool {
	p, ok := procs.Find(s.PID)
	if !ok {
		return false
	}
	if runtime.GOOS == "linux" && s.ProcStart != "" {
		return s.ProcStart == strconv.FormatUint(p.Start, 10)
	}
	return p.StartedAt().Before(time.UnixMilli(s.StartedAt).Add(2 * time.Second))
}
