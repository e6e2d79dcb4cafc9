// Package state names the files through which the panel's processes meet.
package state

import (
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
)

const maxLogSize = 256 << 10

// A Dir holds nothing that cannot be lost.
type Dir string

// For is the folder of one Claude Code profile: another has its own account, limits and spend.
func For(s *settings.Settings) Dir {
	return Dir(filepath.Join(s.CacheDir(), "panel", fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(s.ClaudeDir())))))
}

// Make creates the folder, for this user alone.
func (d Dir) Make() error { return os.MkdirAll(string(d), 0o700) }

// File is a file in the folder.
func (d Dir) File(name string) string { return filepath.Join(string(d), name) }

// Findings are a session's alerts, worked out in the background. They expire with the claims.
func (d Dir) Findings(session string) string {
	return filepath.Join(d.claims(), "findings-"+url.PathEscape(session))
}

// Limits are the subscription's, as last read by any session.
func (d Dir) Limits() limits.Store { return limits.Store(d.File("limits.json")) }

// Report is written by the mod in the Claude Code with this process id.
func (d Dir) Report(pid int) string { return d.File("report-" + strconv.Itoa(pid) + ".json") }

// PanelLock is held by each terminal panel that follows the Claude Code with this process id.
func (d Dir) PanelLock(pid int) string { return d.File("panel-" + strconv.Itoa(pid) + ".lock") }

// Sweep removes the reports and locks of processes that have ended.
func (d Dir) Sweep() {
	entries, _ := os.ReadDir(string(d))
	for _, entry := range entries {
		_, number, _ := strings.Cut(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())), "-")
		if pid, err := strconv.Atoi(number); err == nil {
			if _, isRunning := procs.Find(pid); !isRunning {
				os.Remove(d.File(entry.Name()))
			}
		}
	}
}

// PushFailure says why the last push failed, until an alert has said so.
func (d Dir) PushFailure() string { return d.File("push-failure") }

// LogFile has a line for each launch of a split, and for each failure that nobody was there to see.
func (d Dir) LogFile() string { return filepath.Join(filepath.Dir(string(d)), "panel.log") }

// Logf adds a line to the log, as far as it can: there is nowhere left to report a failure.
func (d Dir) Logf(format string, args ...any) {
	d.Make()
	if info, err := os.Stat(d.LogFile()); err == nil && info.Size() > maxLogSize {
		os.Rename(d.LogFile(), d.LogFile()+".old")
	}
	if f, err := os.OpenFile(d.LogFile(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		defer f.Close()
		fmt.Fprintf(f, "%s [%d] %s\n", time.Now().Format(time.RFC3339), os.Getpid(), terminal.Clean(fmt.Sprintf(format, args...)))
	}
}
