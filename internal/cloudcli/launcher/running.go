package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// stateDir is CloudCLI's own folder, which holds its login database and token secret.
func stateDir(s *settings.Settings) string { return filepath.Join(s.Home(), ".cloudcli") }

type process struct {
	pid, port int
	host, url string
	dir       string // of its package, with links resolved
	started   time.Time
}

// runningServer reads the note that CloudCLI keeps while it runs.
func runningServer(s *settings.Settings) (process, bool) {
	data, _ := os.ReadFile(filepath.Join(stateDir(s), "local-server.json"))
	note := gjson.ParseBytes(data)
	p := process{
		pid: int(note.Get("pid").Int()), port: int(note.Get("port").Int()), host: note.Get("host").String(), url: note.Get("url").String(),
		dir: note.Get("appRoot").String(), started: note.Get("updatedAt").Time(),
	}
	return p, p.pid > 0 && syscall.Kill(p.pid, 0) == nil
}

// OutdatedServer is the error for a server that runs from pkg as it was before the last patch, or else nil.
func (l Launcher) OutdatedServer(pkg *bundle.Package) error {
	running, ok := runningServer(l.Settings)
	dir, _ := filepath.EvalSymlinks(pkg.Dir)
	// This file names the hash of all the server halves, and is written only when it changes.
	main, err := os.Stat(filepath.Join(pkg.Dir, bundle.ServerMain))
	if !ok || err != nil || running.dir != dir || !main.ModTime().After(running.started) {
		return nil
	}
	return fmt.Errorf("the server at %s (process %d) is older than its patches, so the features that changed are idle\n"+
		"hint: restart it between turns", running.url, running.pid)
}
